import { Command, Option } from "commander";
import type { TrajectoryMatch } from "../../../core/modes/agent/suite-keys";
import type { Suite } from "../../../core/suite/schema";
import { addRunFlags, type RunFlags } from "../../flags/run-flags";

/** A text is never taken for a file's name: each has a flag of its own for that. */
export interface OneOffFlags extends RunFlags {
  suite?: string;
  input?: string;
  inputFile?: string;
  output?: string[];
  outputA?: string;
  outputB?: string;
  names?: string[];
  reference?: string[];
  referenceFile?: string[];
  rubric?: string[];
  rubricFile?: string;
  context?: string[];
  contextFile?: string[];
  method?: NonNullable<Suite["ranking"]>["method"];
  expect?: string[];
  expectFile?: string;
  toolsFile?: string;
  match?: TrajectoryMatch;
  maxSteps?: number;
}

const DATASET_ONLY = ["tag", "sample", "seed", "limit", "mode"];
const RUN_OPTIONS = addRunFlags(new Command()).options.filter(
  (option) => !DATASET_ONLY.includes(option.name()),
);

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function addInputFlags(command: Command, help: string): Command {
  return command
    .addOption(new Option("--input <text>", help).conflicts("inputFile"))
    .option("--input-file <file>", "the same, from a file");
}

/** Adds `--NAME` and `--NAME-file`, each of which may be given many times. */
export function addListFlags(command: Command, name: string, help: string): Command {
  return command
    .option(`--${name} <text>`, `${help} (repeatable)`, repeated)
    .option(`--${name}-file <file>`, "the same, from a file (repeatable)", repeated);
}

export function addJudgeFlags(command: Command): Command {
  command.option("--suite <file>", "take the judge, criteria and checks from a NAME.judge.yaml");
  for (const option of RUN_OPTIONS) command.addOption(option);
  return command;
}
