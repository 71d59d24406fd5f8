// How a stored run is named in lists.

import type { RunEntry } from "./history";
import { formatCount, formatPercent, formatScore } from "./wording";

/** "Dec 25, 10:44:27", in the user's time zone. */
export function formatStart(startedAt: string): string {
  const start = new Date(startedAt);
  return start.toLocaleString(undefined, {
    year: start.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    hourCycle: "h23",
  });
}

export function titleOfRun({ name, startedAt }: Pick<RunEntry, "name" | "startedAt">): string {
  return name ?? formatStart(startedAt);
}

/** In pairwise, a score is B's win rate. */
export function formatMean({ score, mode, scale }: RunEntry): string {
  if (score === null) return "no score";
  return mode === "pairwise" ? formatPercent(score) : formatScore(score, scale);
}

/** What keeps its mean from standing for the whole dataset. */
export function caveatsOf({ state, selection, scored, rows }: RunEntry): string[] {
  const caveats: string[] = state === "complete" ? [] : [state];
  if (selection) caveats.push("selected rows");
  if (scored < rows) caveats.push(`${formatCount(scored)} of ${formatCount(rows)} scored`);
  return caveats;
}
