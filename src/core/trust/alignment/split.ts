// Which labels teach the judge, and which test it. No label or verdict has a say in that.

import { digest } from "../../hash";
import type { TestMethod } from "./report";

/** Labelled inputs. With fewer, no change could be told from chance. */
export const FEWEST_LABELS = 10;

const FOLDS = 5;
const HELD_OUT_FROM = 100;

/** These bound the calls, and the record in the guidelines file. */
const MOST_TAUGHT = 150;
const MOST_TESTED = 400;
const MOST_OF_ONE_INPUT = 8;

export interface Split<Row> {
  method: TestMethod;
  /** The proposal is written from these. */
  taught: Row[];
  /** Each `tested` part is judged with what the writer made of its `taught` part. */
  folds: { taught: Row[]; tested: Row[] }[];
}

/** Rows of one `group` stay together. The order of the rows makes no difference. */
export function splitLabels<Row extends { group: string; output: string }>(
  rows: readonly Row[],
  seed: number,
): Split<Row> {
  // Its own salt keeps this order apart from the random queue's.
  const rank = (key: string): string => digest(`align ${seed}\n${key}`, 12);
  const ranked = rows
    .map((row) => ({ row, rank: rank(row.group) + rank(row.output) }))
    .sort((one, other) => Number(one.rank > other.rank) - Number(one.rank < other.rank));
  const byInput = new Map<string, Row[]>();
  for (const { row } of ranked) {
    const group = byInput.get(row.group) ?? [];
    if (group.length < MOST_OF_ONE_INPUT) byInput.set(row.group, [...group, row]);
  }
  const groups = [...byInput.values()];
  const all = groups.flat();

  if (all.length < HELD_OUT_FROM) {
    const folds = Array.from({ length: FOLDS }, (_, fold) => ({
      taught: groups.filter((_, index) => index % FOLDS !== fold).flat(),
      tested: groups.filter((_, index) => index % FOLDS === fold).flat(),
    }));
    return { method: "cross-fitted", taught: all, folds };
  }
  const taught = take(groups, Math.min(MOST_TAUGHT, all.length / 2));
  return { method: "held-out", taught, folds: [{ taught, tested: take(groups, MOST_TESTED) }] };
}

/** Removes whole groups from the front, until they hold this many rows. */
function take<Row>(groups: Row[][], rows: number): Row[] {
  const taken: Row[] = [];
  while (taken.length < rows && groups.length > 0) taken.push(...(groups.shift() ?? []));
  return taken;
}
