import type { Command } from "commander";
import { addRunFlags } from "../../flags/run-flags";
import { lazy } from "../../lazy";

export function addBenchmarkCommand(program: Command): Command {
  return addRunFlags(program.command("benchmark"))
    .description("judge one of the example datasets, or list them")
    .argument("[name]", "an example, such as rag")
    .action(lazy(() => import("./action"), "benchmarkCommand"));
}
