import { resolve } from "node:path";
import { prepare, prepareExport, readSuite, workspaceHere } from "../../../app";
import type { JsonObject } from "../../../core/json";
import { gradesText } from "../../../core/judging/mode";
import { type ModeName, MODES } from "../../../core/modes/modes";
import type { Suite } from "../../../core/suite/schema";
import type { ExitCode } from "../../exit-codes";
import { suiteOverrides } from "../../flags/run-flags";
import { defaultJudgeFor } from "../../models";
import { contextFor, reviewPlans } from "../../request";
import { performRun } from "../run/action";
import type { OneOffFlags } from "./flags";
import { describeOneOff } from "./output";
import { type OneOffName, readRow } from "./rows";
import { STANDARD_INPUT } from "./texts";

const COMMAND_MODES: Record<Exclude<OneOffName, "grade">, ModeName> = {
  pair: "pairwise",
  rank: "ranking",
  rag: "rag",
  agent: "agent",
};

export async function oneOffCommand(
  name: OneOffName,
  files: string[],
  flags: OneOffFlags,
): Promise<ExitCode> {
  const fromFlags = await suiteOverrides(flags);
  const suite = flags.suite === undefined ? undefined : await readSuite(flags.suite);
  if (flags.export !== undefined) {
    // The results must not be written over a file that is being judged.
    for (const file of [STANDARD_INPUT, ...files]) prepareExport(flags.export, resolve(file));
  }
  const row = await readRow(name, files, flags);
  const mode = name === "grade" ? gradingMode(row, flags, suite) : COMMAND_MODES[name];
  const overrides = { ...fromFlags, ...modeSettings(flags, suite), mode };
  const layers = { suite, overrides, defaultJudge: defaultJudgeFor(overrides, suite) };
  const task = await prepare({
    kind: "row",
    row,
    ...layers,
    borrowedSuitePath: flags.suite,
    ...contextFor(flags, layers, workspaceHere(flags.store)),
    onPlan: (plans) => reviewPlans(plans, flags),
  });
  return performRun(task, flags, describeOneOff);
}

function gradingMode(row: JsonObject, flags: OneOffFlags, suite: Suite = {}): ModeName {
  if (row.rubric) return "rubric";
  if (suite.mode && gradesText(MODES[suite.mode])) return suite.mode;
  if (suite.rubric?.length && !flags.criteria) return "rubric";
  return row.reference ? "reference" : "pointwise";
}

function modeSettings(flags: OneOffFlags, suite: Suite = {}): Suite {
  const { method, match = suite.agent?.match, maxSteps = suite.agent?.maxSteps } = flags;
  return {
    ranking: method && { ...suite.ranking, method },
    agent: (match ?? maxSteps) === undefined ? undefined : { ...suite.agent, match, maxSteps },
  };
}
