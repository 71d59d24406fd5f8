// What a drop beyond the tolerance amounts to.

import { decideAtEnd } from "../compare/decide";
import { reaches } from "../scale";
import { GATE_ALPHA, type MeasureRule } from "./rules";
import type { TestResult } from "./test-family";

/** The first two fail the gate. The others are inconclusive, and only `suspect` is worth a look. */
export type Drop = "dropped" | "collapsed" | "suspect" | "noise";

/** A row plunges if it falls by more than this share of the scale. */
const PLUNGE = 0.5;

export const COLLAPSE = { fewestRows: 3, share: 3 / 4 };

/** Three falls and no rise are this likely by chance. */
const SUSPECT_ALPHA = 1 / 8;

/** However likely by chance, plunges in this share of the rows are worth a look. */
const SUSPECT_PLUNGES = 1 / 10;

export function weighDrop(differences: number[], test: TestResult, rule: MeasureRule): Drop {
  if (reaches(GATE_ALPHA, test.adjusted)) return "dropped";
  const collapsed = !rule.targeted && isCollapse(differences);
  if (rule.leads && collapsed) return "collapsed";
  if (rule.leads && isWorse(differences)) return "dropped";

  const unlikely = reaches(SUSPECT_ALPHA / (test.leads ? 1 : test.of), test.own);
  const plunged = test.leads && hasManyPlunges(differences);
  return unlikely || plunged || collapsed ? "suspect" : "noise";
}

/** Rows that leap as far show that chance alone can do this. */
function hasManyPlunges(differences: number[]): boolean {
  const [down, up] = [plunges(differences), leaps(differences)];
  return reaches(down / differences.length, SUSPECT_PLUNGES) && down >= 3 * up;
}

export function plunges(differences: number[]): number {
  return differences.filter((difference) => !reaches(difference, -PLUNGE)).length;
}

function leaps(differences: number[]): number {
  return plunges(differences.map((difference) => -difference));
}

/**
 * The paired test counts every fall as a toss of a coin, so it can confirm nothing on four rows. But
 * to plunge, a row must be drawn once above the middle of the scale and then below it, which even
 * the noisiest row does one time in four. Three of three is therefore at most 1 in 64.
 */
function isCollapse(differences: number[]): boolean {
  const fewest = Math.max(COLLAPSE.fewestRows, COLLAPSE.share * differences.length);
  return plunges(differences) >= fewest && leaps(differences) === 0;
}

/** Asks `compare` itself, so that the gate cannot pass what it calls worse, whichever changes. */
function isWorse(differences: number[]): boolean {
  const pairs = differences.map((difference) => ({ before: 0, after: difference }));
  return decideAtEnd({ pairs, missing: [] }, false).verdict === "worse";
}
