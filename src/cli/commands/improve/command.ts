import type { Command } from "commander";
import { addRunFlagsExcept } from "../../flags/run-flags";
import { wholeNumber } from "../../flags/values";
import { lazy } from "../../lazy";

/** A search is no run. Its seed is for the split, and its budget decides how many rows it takes. */
const NOT_SHARED = ["experiment", "export", "shard", "sample", "seed"];

export function addImproveCommand(program: Command): void {
  const command = program
    .command("improve")
    .description("search for a better prompt, and test it on rows it never saw")
    .argument("<file>", "a dataset, its NAME.judge.yaml suite, or a prompt that a suite names")
    .option("--writer <model>", "the model that writes the edits (default: the judge)")
    .option("--write", "write the edit to the prompt's file, if it is shown to be better")
    .option("--seed <n>", "decides which rows are the test rows (default: 0)", wholeNumber)
    .action(lazy(() => import("./action"), "improveCommand"));
  addRunFlagsExcept(command, NOT_SHARED);
}
