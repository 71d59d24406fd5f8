import type { Command } from "commander";
import { addRunFlags } from "../../flags/run-flags";
import { shardOption } from "../../flags/subset-flags";
import { countFromOne } from "../../flags/values";
import { lazy } from "../../lazy";

export function addRunCommand(program: Command): Command {
  return addRunFlags(program.command("run"))
    .description("judge a dataset, and print its scores")
    .addOption(shardOption())
    .option("--failures", "print only the rows that failed or are in error, all of them")
    .option("--dry-run", "print the requests for one row, and call nothing")
    .option("--row <n>", "with --dry-run, which row (default: 1)", countFromOne)
    .argument("<file>", "a dataset, or a NAME.judge.yaml suite")
    .action(lazy(() => import("./action"), "runCommand"));
}
