// Refuses a row that is too much work, and hands the work of a heavy one to the worker's thread.
import type { CheckResult } from "../../core/checks/check";
import { referencesOf, type RowContent } from "../../core/datasets/row";
import { candidateOf, type Judging, type NamedAnswer, type Sample } from "../../core/judging/mode";
import {
  checkedCharacters,
  listOverLimit,
  MAX_CHECKED_CHARACTERS,
  overLimit,
} from "../../core/judging/row-limits";
import type { Metrics } from "../../core/metrics/metrics";
import { overlapOverLimit } from "../../core/metrics/overlap";
import type { RowError } from "../../core/runs/verdict";
import { sum } from "../../core/stats/describe";
import type { Done } from "./check-worker";
import type { RowContext } from "./context";
import type { RowWork } from "./row-work";

type Worked<Name extends keyof RowWork> = Promise<
  { value: ReturnType<RowWork[Name]> } | { error: RowError }
>;

/** An answer and its references up to this many characters are compared within a few milliseconds. */
const LIGHT_OVERLAP = 30_000;

export function checkedAnswers(row: RowContent, judging: Judging): NamedAnswer[] {
  return judging.checkedAnswers?.(row) ?? [{ text: candidateOf(row, judging) ?? "" }];
}

type Rules = Pick<RowContext, "judging" | "settings">;

export function overLimits(row: RowContent, { judging, settings }: Rules): RowError | undefined {
  const ofMode = listOverLimit(row) ?? judging.overLimit?.(row);
  if (ofMode || !(settings.checks ?? row.checks)) return ofMode;
  const checks = [...(settings.checks ?? []), ...(row.checks ?? [])];
  return overLimit(
    sum(checkedAnswers(row, judging).map(({ text }) => checkedCharacters(checks, text))),
    MAX_CHECKED_CHARACTERS,
    "characters to check, as each check and each value of a list reads the whole answer",
    "Use fewer checks, or a shorter answer.",
  );
}

/** Every limit, for a row that is only inspected. A run counts the words where it compares them. */
export function overAnyLimit(row: RowContent, rules: Rules): RowError | undefined {
  const error = overLimits(row, rules);
  if (error) return error;
  const references = referencesOf(row);
  const answer = candidateOf(row, rules.judging);
  if (answer === undefined || !isHeavyOverlap(answer, references)) return undefined;
  return overlapOverLimit(answer, references);
}

function isHeavyOverlap(answer: string, references: readonly string[]): boolean {
  const length = answer.length + sum(references.map((reference) => reference.length + 1));
  return references.length > 0 && length > LIGHT_OVERLAP;
}

/** A row that lacks an answer or a reference has no such metrics. */
export async function overlapOf(
  row: RowContent,
  { judging, worker }: RowContext,
): Promise<{ metrics?: Metrics } | { error: RowError }> {
  const references = referencesOf(row);
  const answer = candidateOf(row, judging);
  if (answer === undefined || references.length === 0) return {};
  const heavy = isHeavyOverlap(answer, references);
  const done = await orError(worker.run(heavy, "measureOverlap", answer, references));
  return "error" in done ? done : done.value;
}

export async function modeChecks(row: RowContent, context: RowContext): Worked<"checks"> {
  const { judging, settings, worker } = context;
  if (!judging.checks || !isHeavy(row, context, judging)) return { value: judging.checks?.(row) };
  return orError(worker.run(true, "checks", settings, row));
}

export async function freeFindings(
  row: RowContent,
  context: RowContext,
  judging: Judging,
): Worked<"freeFindings"> {
  if (!judging.freeFindings || !isHeavy(row, context, judging)) {
    return { value: judging.freeFindings?.(row) };
  }
  return orError(context.worker.run(true, "freeFindings", context.settings, row));
}

export async function verdictOf(
  row: RowContent,
  samples: Sample<unknown>[],
  checks: CheckResult[],
  context: RowContext,
  judging: Judging,
): Worked<"verdict"> {
  if (!isHeavy(row, context, judging)) return { value: judging.verdict(row, samples, checks) };
  return orError(context.worker.run(true, "verdict", context.settings, row, samples, checks));
}

/** The other thread sets the mode up from the settings, so it knows only the session's own. */
function isHeavy(row: RowContent, context: RowContext, judging: Judging): boolean {
  return judging === context.judging && judging.isHeavy?.(row) === true;
}

async function orError<Value>(
  work: Done<Value> | Promise<Done<Value>>,
): Promise<{ value: Value } | { error: RowError }> {
  const done = await work;
  if ("value" in done) return done;
  return { error: { code: "internal", message: `The work on this row ${done.fault}.` } };
}
