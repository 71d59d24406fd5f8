import { OFFLINE } from "../../core/models/model";
import { describeCandidate } from "../../core/runs/ranking-wording";
import type { RowBrief } from "../../core/runs/view";
import { formatScore, WINNER_TITLES } from "../../core/runs/wording";
import type { JudgingSettings } from "../../core/suite/settings";
import type { RowVerdict } from "../datasets/run-history";
import { inertInLabel, shorten } from "../inert-text";

export const MARKS = ["pass", "fail", "tie", "error", "stale"] as const;
export type Mark = (typeof MARKS)[number];

type Settings = Pick<JudgingSettings, "judge" | "scale">;

const ICONS: Record<Mark, string> = {
  pass: "check",
  fail: "close",
  tie: "dash",
  error: "warning",
  stale: "history",
};

/** Undefined for a row that neither has a score nor failed to get one. */
export function markOf({ brief, stale, outdated }: RowVerdict): Mark | undefined {
  if (stale || outdated) return "stale";
  if (brief.status === "error") return "error";
  if (brief.status !== "scored") return undefined;
  if (brief.winner === "tie") return "tie";
  return brief.pass ? "pass" : "fail";
}

export function isOffline(settings: Settings): boolean {
  return settings.judge.model === OFFLINE;
}

/** As in "8.0 / 10", "B wins" or "v3: 2nd of 4". */
export function describeVerdict(brief: RowBrief, { scale }: Settings): string {
  if (brief.status === "error") return "Error";
  if (brief.score === null) return "Not applicable";
  if (brief.winner) return WINNER_TITLES[brief.winner];
  if (brief.place) return describeCandidate(brief.place);
  return `${formatScore(brief.score, scale)} / ${scale.max}`;
}

export function lensTitle(judged: RowVerdict, settings: Settings): string {
  const { brief, stale, outdated } = judged;
  const verdict = inertInLabel(describeVerdict(brief, settings));
  const parts = stale || outdated ? [`Stale: was ${verdict}`] : [verdict, ...remarksOn(brief)];
  if (outdated) parts.push("suite or judge changed");
  if (brief.score !== null && isOffline(settings)) parts.push("offline heuristic");
  return withIcon(ICONS[markOf(judged) ?? "tie"], parts.join(" ·\u00a0"));
}

/** A lens drops the plain spaces on either side of an icon. */
export function withIcon(icon: string, text: string): string {
  return `$(${icon})\u00a0${text}`;
}

function remarksOn(brief: RowBrief): string[] {
  if (brief.message !== undefined) return [shorten(inertInLabel(brief.message), 40)];
  const remarks: string[] = [];
  if (!brief.winner) remarks.push(brief.pass ? "pass" : "fail");
  const [check, ...others] = brief.failedChecks ?? [];
  // In ranking, the check may be one that another output failed.
  if (check !== undefined && !brief.place) {
    const more = others.length > 0 ? ` and ${others.length} more` : "";
    remarks.push(`check ${shorten(inertInLabel(check), 30)}${more}`);
  }
  if (brief.flipped) remarks.push(withIcon("arrow-swap", `flipped in ${brief.draws} verdicts`));
  else if (brief.draws > 1) remarks.push(`held in ${brief.draws} verdicts`);
  if (brief.warnings.length > 0) remarks.push(withIcon("warning", brief.warnings.join(", ")));
  return remarks;
}
