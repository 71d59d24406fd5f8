import type { Command } from "commander";
import { lazy } from "../../lazy";

export function addHealthCommands(program: Command, run: Command): void {
  program
    .command("providers")
    .description("list the providers, which keys are set, and a running Ollama's models")
    .option("--json", "print one JSON document")
    .action(lazy(() => import("./providers"), "showProviders"));

  const health = program
    .command("health")
    .description("check the judge and its fallbacks, without spending tokens")
    .argument("[file]", "a dataset, or a NAME.judge.yaml suite")
    .action(lazy(() => import("./action"), "checkHealth"));
  for (const option of run.options) {
    if (["judge", "base-url", "allow-origin", "json"].includes(option.name()))
      health.addOption(option);
  }
}
