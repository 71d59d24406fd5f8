import type { Command } from "commander";

export function addOneOffCommands(program: Command): Command {
  return program;
}
