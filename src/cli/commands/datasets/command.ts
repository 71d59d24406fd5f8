import { type Command, Option } from "commander";
import { addSubsetFlags, seedOption, tagOption } from "../../flags/subset-flags";
import { countFromOne, shares } from "../../flags/values";
import { lazy } from "../../lazy";

const DEFAULT_PARTS = "train=0.8,test=0.2";

export function addDatasetCommands(program: Command): void {
  const datasets = program
    .command("datasets")
    .description("work with datasets, without calling a model");

  function command(name: string, description: string): Command {
    return datasets
      .command(name)
      .description(description)
      .argument("<file>", "a dataset, or a NAME.judge.yaml suite")
      .option("--json", "print one JSON document");
  }

  addSubsetFlags(command("show", "show how a dataset is read, and what is wrong with it")).action(
    lazy(() => import("./action"), "showDataset"),
  );

  command("validate", "list a dataset's problems, and fail on an error")
    .option("--strict", "fail on a warning too")
    .action(lazy(() => import("./action"), "validateDataset"));

  command("sample", "draw some of a dataset's rows, as JSONL")
    .requiredOption("--size <n>", "how many rows", countFromOne)
    .addOption(seedOption())
    .addOption(tagOption())
    .option("--out <file>", "where to write them (default: standard output)")
    .option("--force", "replace a file that exists")
    .action(lazy(() => import("./subsets"), "sampleCommand"));

  command("split", "divide a dataset's rows among NAME.PART.jsonl files")
    .addOption(
      new Option("--parts <shares>", "each part's name and share")
        .argParser(shares)
        .default(shares(DEFAULT_PARTS), DEFAULT_PARTS),
    )
    .addOption(seedOption())
    .option("--out <dir>", "where to write them (default: beside the dataset)")
    .option("--force", "replace files that exist")
    .action(lazy(() => import("./subsets"), "splitCommand"));
}
