import { type Command, Option } from "commander";
import { addSubsetFlags, seedOption, tagOption } from "../../flags/subset-flags";
import { countFromOne, shares } from "../../flags/values";
import type { ShowFlags, ValidateFlags } from "./action";
import type { SampleFlags, SplitFlags } from "./subsets";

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
    async (file: string, flags: ShowFlags) => {
      const { showDataset } = await import("./action");
      process.exitCode = await showDataset(file, flags);
    },
  );

  command("validate", "list a dataset's problems, and fail on an error")
    .option("--strict", "fail on a warning too")
    .action(async (file: string, flags: ValidateFlags) => {
      const { validateDataset } = await import("./action");
      process.exitCode = await validateDataset(file, flags);
    });

  command("sample", "draw some of a dataset's rows, as JSONL")
    .requiredOption("--size <n>", "how many rows", countFromOne)
    .addOption(seedOption())
    .addOption(tagOption())
    .option("--out <file>", "where to write them (default: standard output)")
    .option("--force", "replace a file that exists")
    .action(async (file: string, flags: SampleFlags) => {
      const { sampleCommand } = await import("./subsets");
      await sampleCommand(file, flags);
    });

  command("split", "divide a dataset's rows among NAME.PART.jsonl files")
    .addOption(
      new Option("--parts <shares>", "each part's name and share")
        .argParser(shares)
        .default(shares(DEFAULT_PARTS), DEFAULT_PARTS),
    )
    .addOption(seedOption())
    .option("--out <dir>", "where to write them (default: beside the dataset)")
    .option("--force", "replace files that exist")
    .action(async (file: string, flags: SplitFlags) => {
      const { splitCommand } = await import("./subsets");
      await splitCommand(file, flags);
    });
}
