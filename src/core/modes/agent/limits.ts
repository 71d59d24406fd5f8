import type { RowContent, Step } from "../../datasets/row";
import { countCalls } from "../../datasets/shapes/reading/steps";
import type { JsonObject } from "../../json";
import { overLimit } from "../../judging/row-limits";
import type { RowError } from "../../runs/verdict";
import { sum } from "../../stats/describe";

/** Matching in order may try every call against every expected one. */
const MAX_CALL_PAIRS = 10_000_000;
/** The fault of each call names all the arguments that it lacks. */
const MAX_REQUIRED_CHARACTERS = 10_000_000;

/** Up to these, a trace is reviewed within a few milliseconds. */
const LIGHT = { steps: 500, pairs: 20_000, required: 100_000 };

export function traceOverLimit(row: RowContent): RowError | undefined {
  return (
    pairsOverLimit(callPairs(row)) ??
    overLimit(
      requiredCharacters(row),
      MAX_REQUIRED_CHARACTERS,
      "characters in the names of the arguments that its calls require",
      "Split the trace into several rows.",
    )
  );
}

/** Where a few messages hold all the calls, the trace is refused only once it is read. */
export function requestOverLimit({
  steps,
  expected_steps: expected,
}: JsonObject): RowError | undefined {
  if (!Array.isArray(steps) || !Array.isArray(expected)) return undefined;
  if (steps.length * expected.length <= MAX_CALL_PAIRS) return undefined;
  return pairsOverLimit(countCalls(steps) * countCalls(expected));
}

function pairsOverLimit(pairs: number): RowError | undefined {
  return overLimit(
    pairs,
    MAX_CALL_PAIRS,
    "pairs of a call and an expected call to match",
    "Expect only the calls that matter, or split the trace into several rows.",
  );
}

export function isHeavyTrace(row: RowContent): boolean {
  const steps = (row.steps?.length ?? 0) + (row.expected_steps?.length ?? 0);
  return (
    steps > LIGHT.steps || callPairs(row) > LIGHT.pairs || requiredCharacters(row) > LIGHT.required
  );
}

function callPairs({ steps, expected_steps: expected }: RowContent): number {
  const calls = (list: Step[] = []): number => list.filter(({ tool }) => tool !== undefined).length;
  return calls(steps) * calls(expected);
}

function requiredCharacters({ steps = [], tools = [] }: RowContent): number {
  const lengths = new Map<string | undefined, number>(
    tools.map(({ name, required = [] }) => [name, required.join().length]),
  );
  return sum(steps.map(({ tool }) => lengths.get(tool) ?? 0));
}
