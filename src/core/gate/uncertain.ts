import { seededOrder } from "../datasets/subset";
import { METRIC_NAMES } from "../metrics/metrics";
import { rounded, type RowPair } from "./evidence";
import type { MeasureRule } from "./rules";

/**
 * The rows whose metrics say least about how the judge will score them: in turn, the one that
 * moved most, the one whose metrics disagree most, and the one nearest a floor.
 *
 * No ranking changes if the baseline and the run trade places. One that favoured rows that are low
 * now would pick bad luck, and the test would take that for a drop.
 */
export function mostUncertain(
  pairs: RowPair[],
  count: number,
  metrics: MeasureRule[],
  outputsInDataset: boolean,
): RowPair[] {
  const comparable = pairs.filter(({ old }) => old?.score !== undefined);
  const shuffled = seededOrder(
    comparable.map((pair) => ({ id: pair.row.id, pair })),
    0,
  ).map(({ pair }) => ({ pair, doubts: doubtsOf(pair, metrics) }));
  // A row that is as it was cannot have got worse.
  const isSame = ({ row, old }: RowPair): boolean => outputsInDataset && row.hash === old?.hash;
  const open = shuffled.filter(({ pair }) => !isSame(pair));

  const rankings = KINDS.map((kind) =>
    open
      .flatMap(({ pair, doubts }) => {
        const doubt = doubts[kind];
        return doubt === undefined ? [] : { pair, doubt };
      })
      .sort((first, second) => second.doubt - first.doubt),
  );
  const inTurn = open.flatMap((_, rank) => rankings.flatMap((ranking) => ranking[rank] ?? []));
  const chosen = new Set(
    [...new Set([...inTurn, ...shuffled].map(({ pair }) => pair))].slice(0, count),
  );
  return pairs.filter((pair) => chosen.has(pair));
}

const KINDS = ["moved", "disagreement", "nearness", "unmeasured"] as const;

/** The higher, the more uncertain. */
type Doubts = Partial<Record<(typeof KINDS)[number], number>>;

function doubtsOf({ row, old }: RowPair, metrics: MeasureRule[]): Doubts {
  const readings = METRIC_NAMES.flatMap((name) => {
    const [before, now] = [old?.metrics?.[name], row.metrics?.[name]];
    if (before === undefined || now === undefined) return [];
    const floor = metrics.find((rule) => rule.name === name)?.floor ?? null;
    const after = rounded(now);
    return { move: Math.abs(after - before), level: (before + after) / 2, floor };
  });
  if (readings.length === 0) return { unmeasured: 0 };
  const levels = readings.map(({ level }) => level);
  const gaps = readings.flatMap(({ level, floor }) =>
    floor === null ? [] : Math.abs(level - floor),
  );
  return {
    moved: Math.max(...readings.map(({ move }) => move)),
    disagreement: levels.length > 1 ? Math.max(...levels) - Math.min(...levels) : undefined,
    nearness: gaps.length > 0 ? -Math.min(...gaps) : undefined,
  };
}
