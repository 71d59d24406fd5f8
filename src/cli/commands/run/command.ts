import type { Command } from "commander";
import { addRunFlags } from "../../flags/run-flags";
import { shardOption } from "../../flags/subset-flags";
import { lazy } from "../../lazy";

export function addRunCommand(program: Command): Command {
  return addRunFlags(program.command("run"))
    .description("judge a dataset, and print its scores")
    .addOption(shardOption())
    .argument("<file>", "a dataset, or a NAME.judge.yaml suite")
    .action(lazy(() => import("./action"), "runCommand"));
}
