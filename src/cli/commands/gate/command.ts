import { type Command, InvalidArgumentError } from "commander";
import { addRunFlags } from "../../flags/run-flags";
import { shardOption } from "../../flags/subset-flags";
import { lazy } from "../../lazy";

export function addGateCommands(program: Command): void {
  addGateFlags(program.command("baseline"))
    .description("judge a dataset, and write its scores to NAME.baseline.json")
    .action(lazy(() => import("./action"), "baselineCommand"));

  addGateReportFlags(addGateFlags(program.command("gate")))
    .option("--require-baseline", "fail if there is no baseline")
    .addOption(shardOption())
    .description("fail if a dataset has got worse than its baseline, or is below a floor")
    .action(lazy(() => import("./action"), "gateCommand"));
}

function addGateFlags(command: Command): Command {
  return addRunFlags(command)
    .argument(
      "[files...]",
      "datasets, NAME.judge.yaml suites or folders (default: every suite in the repository)",
    )
    .option(
      "--allow-missing <rows>",
      "how many rows may be in error or missing, as in 3 or 1% (default: 0)",
      allowance,
    );
}

export function allowance(text: string): number | string {
  if (/^\d+$/.test(text)) return Number(text);
  if (/^\d+(\.\d+)?%$/.test(text) && parseFloat(text) <= 100) return text;
  throw new InvalidArgumentError("It must be a number of rows, or a share such as 1%.");
}

function another(file: string, earlier: string[] = []): string[] {
  return [...earlier, file];
}

export function addGateReportFlags(command: Command): Command {
  return command
    .option("--report <file>", "write a .md or .html report; repeat it for both", another)
    .option("--junit <file>", "write JUnit XML")
    .option("--github", "in GitHub Actions, annotate the dataset and write the step summary")
    .option("--comment", "in GitHub Actions, keep one comment on the pull request up to date");
}
