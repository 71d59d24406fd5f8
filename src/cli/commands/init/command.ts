import { type Command, InvalidArgumentError, Option } from "commander";
import { CI_SYSTEMS, DEFAULT_SAMPLE } from "../../../core/ci/pipeline";
import { countFromOne, wholeNumber } from "../../flags/values";
import { lazy } from "../../lazy";

/** GitLab runs no more copies of a job. */
const MOST_SHARDS = 200;

export function addInitCommand(program: Command): void {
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
    .action(lazy(() => import("./action"), "initCommand"));
}

function shardCount(text: string): number {
  const count = wholeNumber(text);
  if (count >= 2 && count <= MOST_SHARDS) return count;
  throw new InvalidArgumentError(`It must be from 2 to ${MOST_SHARDS}.`);
}
