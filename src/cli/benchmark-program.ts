import type { Command } from "commander";

export function addBenchmarkCommand(program: Command): Command {
  return program;
}
