import { formatPercent } from "../../runs/wording";
import { CLASS_TITLES } from "../calibration/wording";
import type { Ranking } from "./report";
import type { GivenLabel } from "./score-votes";

/** Where nearly all labels are alike, high agreement takes no judgment at all. */
export function trivialJudgeNotices(labels: GivenLabel[], { judges: [best] }: Ranking): string[] {
  if (!best?.scored) return [];
  return [...new Set(labels.map(({ label }) => label))]
    .map((verdict) => ({ verdict, rows: labels.filter(({ label }) => label === verdict).length }))
    .filter(({ rows }) => rows >= best.agreed)
    .sort((one, other) => other.rows - one.rows)
    .slice(0, 1)
    .map(
      ({ verdict, rows }) =>
        `No judge does better than always saying "${CLASS_TITLES[verdict]}", which agrees with ${formatPercent(rows / labels.length)} of the labels.`,
    );
}
