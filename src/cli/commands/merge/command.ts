import { type Command, InvalidArgumentError, Option } from "commander";
import { CI_SYSTEMS, DEFAULT_SAMPLE } from "../../../core/ci/pipeline";
import { countFromOne, wholeNumber } from "../../flags/values";
import { allowance } from "../gate/command";
import type { InitFlags } from "../init/action";
import { addGateReportFlags, type GateReportFlags } from "../report/command";

export interface MergeFlags extends GateReportFlags {
  gate?: boolean;
  baseline?: boolean;
  allowMissing?: number | string;
  requireBaseline?: boolean;
  experiment?: string;
  store?: string;
  export?: string;
}

/** GitLab runs no more copies of a job. */
const MOST_SHARDS = 200;

export function addPipelineCommands(program: Command): void {
  const merge = program
    .command("merge")
    .description("make one run of a dataset's shards, and gate it if asked, with no call")
    .argument("<file>", "the dataset or suite that the shards ran")
    .argument("<shards...>", "their stores, a folder of those, or their journals")
    .option("--gate", "decide the gate")
    .addOption(new Option("--baseline", "set the baseline").conflicts("gate"))
    .option("--allow-missing <rows>", "as in gate", allowance)
    .option("--require-baseline", "as in gate")
    .option("--experiment <name>", "the one that the shards were given, if any")
    .option("--store <place>", "where the run and the caches go (default: .judgelens)")
    .option("--export <file>", "write the results to a .jsonl, .json, .csv, .md or .xml file")
    .option("--json", "print one JSON document")
    .action(async (file: string, shards: string[], flags: MergeFlags) => {
      const { mergeCommand } = await import("./action");
      process.exitCode = await mergeCommand(file, shards, flags);
    });
  addGateReportFlags(merge);

  program
    .command("init")
    .description("write a CI pipeline that gates the repository's suites")
    .argument("[files...]", "suites or datasets (default: every suite in the repository)")
    .addOption(new Option("--ci <system>", "which CI").choices(CI_SYSTEMS).makeOptionMandatory())
    .option("--from <source>", "where CI gets JudgeLens: a git URL, or a packed .tgz")
    .option("--judge <model>", "in place of each suite's judge")
    .option("--base-url <url>", "the address of the judge's server")
    .option("--sample <n>", `rows for a pull request (default: ${DEFAULT_SAMPLE})`, countFromOne)
    .option("--shards <n>", "spread the rows over this many jobs", shardCount)
    .option("--branch <name>", "where every row is judged (default: the main branch)")
    .option("--force", "replace the pipeline's file")
    .action(async (files: string[], flags: InitFlags) => {
      const { initCommand } = await import("../init/action");
      await initCommand(files, flags);
    });
}

function shardCount(text: string): number {
  const count = wholeNumber(text);
  if (count >= 2 && count <= MOST_SHARDS) return count;
  throw new InvalidArgumentError(`It must be from 2 to ${MOST_SHARDS}.`);
}
