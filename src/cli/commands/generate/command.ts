import type { Command } from "commander";
import { addRunFlagsExcept } from "../../flags/run-flags";
import { wholeNumber } from "../../flags/values";
import { lazy } from "../../lazy";

/** Nothing is judged, and there are no rows to choose among. */
const NOT_SHARED = [
  ...["experiment", "export", "fallback", "jury", "prompt", "mode", "criteria", "scale"],
  ...["samples", "allow-code", "shard", "sample", "seed", "tag", "limit"],
];

export function addGenerateCommand(program: Command): void {
  const command = program
    .command("generate")
    .description("write test cases and a suite for a prompt")
    .argument("<prompt>", "a prompt file")
    .requiredOption("--out <file>", "the dataset to write: .jsonl, .json, .csv, .tsv or .yaml")
    .option("--rows <n>", "how many (default: 60, or 10 with --like or --failure)", wholeNumber)
    .option("--writer <model>", "the model that writes them (default: the judge)")
    .option("--add", "add the rows to a dataset that exists")
    .option("--like <id>", 'add rows like the one with this id, or "line 3"')
    .option("--failure <name>", "add rows that tempt the model to fail in this way")
    .option("--seed <n>", "another seed gives other rows (default: 0)", wholeNumber)
    .action(lazy(() => import("./action"), "generateCommand"));
  addRunFlagsExcept(command, NOT_SHARED);
}
