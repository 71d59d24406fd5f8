// How the status bar and a prompt's lens put a whole run into a line.

import type { ChangeVerdict } from "../core/compare/comparison";
import type { Standing } from "../core/compare/standing";
import { VERDICT_TITLES } from "../core/compare/wording";
import { contenderOf } from "../core/modes/ranking/wording";
import type { RunOverview, RunSummary } from "../core/runs/view";
import { describeCoverage, formatCount, formatPercent, formatScore } from "../core/runs/wording";
import type { Scale } from "../core/scale";
import type { JudgingSettings } from "../core/suite/settings";
import type { Dataset } from "./datasets/dataset";
import { inertInLabel } from "./inert-text";
import { isOffline } from "./marks/row-labels";

const ICONS: Record<ChangeVerdict, string> = {
  better: "arrow-up",
  worse: "arrow-down",
  same: "dash",
  inconclusive: "question",
};

export function describeProgress(progress: Dataset["progress"]): string {
  if (!progress) return "Judging";
  return `Judging ${formatCount(progress.done)} of ${formatCount(progress.total)}`;
}

export function describeRun(
  { header: { settings }, state, summary }: RunOverview,
  standing: Standing | undefined,
): { icon: string; text: string } {
  if (state === "running") return { icon: "loading~spin", text: "Judging" };
  const { score } = summary;
  const parts = [
    standing && `${standing.short}${standing.stop ? "," : ""} ${standing.against}`,
    !standing?.stop && score !== null && describeScore(score, summary, settings.scale),
    !standing?.stop && describeCoverage(summary),
    score !== null && isOffline(settings) && "offline heuristic",
  ];
  return {
    icon: standing ? ICONS[standing.verdict] : "law",
    text: parts.filter(Boolean).join(" · "),
  };
}

export function describeVerdict(settings: JudgingSettings, { verdict }: Standing): string {
  return `${VERDICT_TITLES[verdict]}${isOffline(settings) ? " · offline heuristic" : ""}`;
}

export function explainStanding({ change, against, doubt }: Standing): string {
  return [`${change}, ${against}.`, doubt ?? []].flat().join(" ");
}

function describeScore(score: number, summary: RunSummary, scale: Scale): string {
  const { wins } = summary;
  if (wins) return `B ${wins.b}, A ${wins.a}, tied ${wins.tie}`;
  const contender = contenderOf(summary);
  if (contender) return `${inertInLabel(contender)} wins ${formatPercent(score)}`;
  return `${formatScore(score, scale)} / ${scale.max}`;
}
