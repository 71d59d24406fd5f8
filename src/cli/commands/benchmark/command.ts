import type { Command } from "commander";
import { addRunFlags, type RunFlags } from "../../flags/run-flags";

export function addBenchmarkCommand(program: Command): Command {
  return addRunFlags(program.command("benchmark"))
    .description("judge one of the example datasets, or list them")
    .argument("[name]", "an example, such as rag")
    .action(async (name: string | undefined, flags: RunFlags) => {
      const { benchmarkCommand } = await import("./action");
      process.exitCode = await benchmarkCommand(name, flags);
    });
}
