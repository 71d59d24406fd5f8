import type { Command } from "commander";
import { addRunFlagsExcept } from "../../flags/run-flags";
import { wholeNumber } from "../../flags/values";
import { lazy } from "../../lazy";

/** Teaching is no run, and is of one judge. Its seed is for the labels, and needs no sample. */
const NOT_SHARED = ["experiment", "export", "fallback", "jury", "shard", "sample", "seed"];

export function addAlignCommand(program: Command): void {
  const command = program
    .command("align")
    .description("teach the judge from your labels, and test that on labels it never saw")
    .argument("<file>", "a dataset with labels, or its NAME.judge.yaml suite")
    .option("--writer <model>", "the model that writes the guidelines (default: the judge)")
    .option("--write", "accept the proposal, unless it makes the judge worse")
    .option("--seed <n>", "decides which labels test the proposal (default: 0)", wholeNumber)
    .action(lazy(() => import("./action"), "alignCommand"));
  addRunFlagsExcept(command, NOT_SHARED);
}
