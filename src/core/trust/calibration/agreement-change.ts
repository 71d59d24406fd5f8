// Whether one judge agrees with the same labels more often than another.

import { sum } from "../../stats/describe";
import { type Interval, Z_95 } from "../../stats/interval";
import { hull } from "../../stats/paired";
import { signFlipPValue } from "../../stats/sign-flip";

const ALPHA = 0.05;

/** Whether each judge agreed with a row's label. Undefined where it gave no verdict. */
export interface PairedAgreement {
  before: boolean | undefined;
  after: boolean | undefined;
  /** Rows that share an input tend to move together, so they count as one piece of evidence. */
  group?: string;
}

export interface AgreementChange {
  verdict: "better" | "worse" | "inconclusive";
  /** The labels on which both judges gave a verdict. The figures are about these. */
  rows: number;
  /** How many of them each judge agreed with. */
  before: number;
  after: number;
  /** The rows that only the second judge got right, and those that only the first did. */
  fixed: number;
  broken: number;
  /** The change in the share of agreement. Null without rows. */
  delta: number | null;
  /** 95%. It allows a missing verdict to have been right or wrong. */
  interval: Interval | null;
  /** The labels on which a judge gave no verdict. */
  missing: number;
}

/**
 * McNemar's exact test, with Bonett and Price's interval. Both must agree before it names a winner,
 * and both must hold with every missing verdict counted against that winner.
 */
export function agreementChange(labels: readonly PairedAgreement[]): AgreementChange {
  const paired = labels.filter(({ before, after }) => before !== undefined && after !== undefined);
  const fixed = paired.filter(({ before, after }) => after && !before).length;
  const broken = paired.filter(({ before, after }) => before && !after).length;
  const before = paired.filter((row) => row.before).length;
  const rows = paired.length;
  const facts = { rows, before, after: before + fixed - broken, fixed, broken };
  const missing = labels.length - rows;
  if (rows === 0)
    return { verdict: "inconclusive", ...facts, delta: null, interval: null, missing };

  // A row that neither could judge says nothing about the difference between them.
  const judged = labels.filter((row) => row.before !== undefined || row.after !== undefined);
  const delta = (fixed - broken) / rows;
  const interval = hull([intervalOf(judged, false), intervalOf(judged, true), [delta, delta]]);
  return { verdict: verdictOf(interval), ...facts, delta, interval, missing };
}

function verdictOf([low, high]: Interval): AgreementChange["verdict"] {
  if (low > 0) return "better";
  return high < 0 ? "worse" : "inconclusive";
}

function intervalOf(labels: readonly PairedAgreement[], favoursAfter: boolean): Interval {
  const groups = new Map<string | number, { move: number; size: number }>();
  labels.forEach(({ before = !favoursAfter, after = favoursAfter, group }, index) => {
    const { move = 0, size = 0 } = groups.get(group ?? index) ?? {};
    groups.set(group ?? index, { move: move + Number(after) - Number(before), size: size + 1 });
  });
  const padded = [...groups.values(), { move: 1, size: 1 }, { move: -1, size: 1 }];
  const rows = labels.length + 2;
  const centre = sum(padded.map(({ move }) => move)) / rows;
  const squares = sum(padded.map(({ move, size }) => (move - centre * size) ** 2));
  const reach = (Z_95 * Math.sqrt(squares)) / rows;
  const interval: Interval = [Math.max(-1, centre - reach), Math.min(1, centre + reach)];

  const moves = [...groups.values()].map(({ move }) => move).filter((move) => move !== 0);
  const unproven = Math.abs(centre) > reach && (signFlipPValue(moves) ?? 0) > ALPHA;
  return unproven ? hull([interval, [0, 0]]) : interval;
}
