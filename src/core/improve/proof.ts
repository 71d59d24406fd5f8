// The verdict: the winner against the original on the test rows, by the rules of any comparison.

import { breakDown, movedRows } from "../compare/breakdown";
import type { ChangeVerdict } from "../compare/comparison";
import {
  decideAtEnd,
  differenceOf,
  type Evidence,
  possibleChange,
  scorePair,
} from "../compare/decide";
import type { RowPair } from "../compare/pair-rows";
import { inputText } from "../datasets/row";
import { summariseRow } from "../runs/row-summary";
import type { RowRecord } from "../runs/run";
import { mean } from "../stats/describe";
import type { Interval } from "../stats/interval";
import { versionOf } from "../view-models/row-version";
import { failedChecks } from "./pool";
import type { MovedTestRow, Proof } from "./report";

type Results = ReadonlyMap<string, RowRecord>;

export interface Proved {
  verdict: ChangeVerdict;
  delta: number | null;
  interval: Interval | null;
  proof: Proof;
}

/** `groups` holds the ids of the test rows, by input. A row may be absent from either side. */
export function prove(groups: string[][], original: Results, winner: Results): Proved {
  const evidence: Evidence = { pairs: [], missing: [] };
  const pairs: RowPair[] = [];
  let missing = 0;
  for (const group of groups) {
    const own = pairUp(group, original, winner);
    pairs.push(...own.pairs);
    missing += own.missing.length;
    addAsOne(own, evidence);
  }
  pairs.sort((one, other) => one.next.line - other.next.line);

  const { verdict, delta, interval, ...decision } = decideAtEnd(evidence, false);
  const { passRate, targetCost } = breakDown(pairs, [], { interval });
  const ids = pairs.map(({ next }) => next.id);
  const versionIn = (results: Results, id: string): ReturnType<typeof versionOf> => {
    const record = results.get(id);
    return record && versionOf(record);
  };
  const lengthIn = (results: Results): number =>
    mean(ids.map((id) => versionIn(results, id)?.output.length ?? 0));
  const moved = movedRows(pairs).flatMap((row): MovedTestRow[] => {
    const [before, after] = [versionIn(original, row.id), versionIn(winner, row.id)];
    const input = inputText(original.get(row.id)?.content ?? {});
    return before && after ? [{ ...row, input, original: before, edited: after }] : [];
  });
  const proof: Proof = {
    ...decision,
    paired: pairs.length,
    missing,
    passRate,
    moved,
    cost: targetCost ?? null,
    answerLength: ids.length > 0 ? { before: lengthIn(original), after: lengthIn(winner) } : null,
    newlyFailing: newlyFailing(ids, original, winner),
  };
  return { verdict, delta, interval, proof };
}

function pairUp(
  ids: string[],
  original: Results,
  winner: Results,
): { pairs: RowPair[]; missing: Interval[] } {
  const pairs: RowPair[] = [];
  const missing: Interval[] = [];
  for (const id of ids) {
    const [base, next] = [original.get(id), winner.get(id)].map((one) => one && summariseRow(one));
    if (base?.status === "not-applicable") continue;
    const [before, after] = [base?.score ?? null, next?.score ?? null];
    if (base && next && before !== null && after !== null)
      pairs.push({ base, next, ...scorePair(before, after, base, next) });
    else missing.push(possibleChange(before, after));
  }
  return { pairs, missing };
}

/** Rows that share an input move together, so they count as one piece of evidence. */
function addAsOne({ pairs, missing }: Evidence, evidence: Evidence): void {
  const ranges = [
    ...pairs.map((pair) => pair.range ?? [differenceOf(pair), differenceOf(pair)]),
    ...missing,
  ];
  if (ranges.length === 0) return;
  const range: Interval = [
    mean(ranges.map(([low = 0]) => low)),
    mean(ranges.map(([, high = 0]) => high)),
  ];
  if (pairs.length === 0) {
    evidence.missing.push(range);
    return;
  }
  const isDoubtful = missing.length > 0 || pairs.some((pair) => pair.range);
  evidence.pairs.push({
    before: mean(pairs.map(({ before }) => before)),
    after: mean(pairs.map(({ after }) => after)),
    ...(isDoubtful && { range }),
  });
}

function newlyFailing(ids: string[], original: Results, winner: Results): Proof["newlyFailing"] {
  const counts = new Map<string, number>();
  for (const id of ids) {
    const before = failedChecks(original.get(id));
    for (const check of failedChecks(winner.get(id)))
      if (!before.has(check)) counts.set(check, (counts.get(check) ?? 0) + 1);
  }
  return Array.from(counts, ([check, rows]) => ({ check, rows })).sort((a, b) => b.rows - a.rows);
}
