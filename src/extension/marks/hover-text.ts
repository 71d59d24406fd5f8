import { type DecidedStatement, votesInBrackets } from "../../core/judging/findings";
import { formatMetric, titledMetrics } from "../../core/metrics/metrics";
import { NO_JUDGE } from "../../core/models/model";
import { describeOutdated, type Outdated } from "../../core/runs/drift";
import { describeFlakiness } from "../../core/runs/repeats";
import type { CriterionScore, Outcome, Verdict } from "../../core/runs/verdict";
import type { RowSummary } from "../../core/runs/view";
import {
  formatPercent,
  formatRowScore,
  formatScore,
  OFFLINE_NOTICE,
} from "../../core/runs/wording";
import type { Scale } from "../../core/scale";
import type { JudgingSettings } from "../../core/suite/settings";
import { inertInMarkdown, shorten } from "../inert-text";
import { describeVerdict, isOffline } from "./row-labels";

/** The panel has the whole text. */
const LONGEST_REASON = 600;

interface Hovered {
  summary: RowSummary;
  outcome: Outcome;
  /** They are shown in place of the criteria. */
  statements?: DecidedStatement[];
  stale: boolean;
  outdated: Outdated | undefined;
  settings: JudgingSettings;
}

/** A row's verdict and its reasons, as Markdown. */
export function hoverText(hovered: Hovered): string {
  const { summary, stale, outdated, settings } = hovered;
  const heading = [`**${plain(describeVerdict(summary, settings))}**`];
  if (summary.pass !== null && !summary.winner && !settings.scale.binary)
    heading.push(summary.pass ? "pass" : "fail");
  heading.push(whoJudged(summary, settings));

  return [
    heading.join(" · "),
    stale &&
      "**Stale:** this row has been edited since. Re-judge it for a verdict on the new text.",
    outdated &&
      `**Stale:** ${inertInMarkdown(describeOutdated(outdated))} has changed since. Evaluate the dataset again.`,
    summary.rejudgeError && `**The last re-judge failed:** ${plain(summary.rejudgeError)}`,
    summary.flaky &&
      `**Flaky:** ${describeFlakiness(summary.flaky)}. The reasons are the worst one's.`,
    summary.flipped && `**Flipped:** the judge's ${summary.draws} verdicts on this row disagree.`,
    ...explain(hovered),
    describeMetrics(summary),
    summary.score !== null && isOffline(settings) && `_${OFFLINE_NOTICE}_`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function whoJudged({ judges, status }: RowSummary, { judge: { model } }: JudgingSettings): string {
  if (model === NO_JUDGE || (status === "scored" && judges.length === 0)) return "no judge asked";
  if (judges.length === 0) return `judged by ${plain(model)}`;
  const standIn = judges.includes(model) ? "" : ` in place of ${model}`;
  return `judged by ${plain(judges.join(" and ") + standIn)}`;
}

function describeMetrics({ metrics = {} }: RowSummary): string {
  return titledMetrics(metrics)
    .map(([title, value]) => plain(`${title} ${formatMetric(value)}`))
    .join(" · ");
}

function explain({ outcome, statements, settings }: Hovered): string[] {
  if (outcome.status === "scored") return explainVerdict(outcome.verdict, settings, statements);
  return [plain(outcome.status === "error" ? outcome.error.message : outcome.reason)];
}

function explainVerdict(
  verdict: Verdict,
  settings: JudgingSettings,
  statements?: DecidedStatement[],
): string[] {
  const criteria = Object.entries(verdict.criteria).map(([name, result]) => {
    const { scale } = settings.criteria.find((criterion) => criterion.name === name) ?? settings;
    const scores = verdict.place
      ? `${formatPercent(result.score)} won`
      : describeScores(result, scale);
    return `**${plain(name)}** ${scores}: ${plain(result.reason)}`;
  });
  return [
    ...(statements?.map(describeStatement) ?? criteria),
    verdict.feedback ? `**Feedback:** ${plain(verdict.feedback)}` : "",
    ...verdict.warnings.map(({ message }) => `**Warning:** ${plain(message)}`),
    ...verdict.notes.map(plain),
  ];
}

function describeStatement(statement: DecidedStatement): string {
  const { text, met, reason } = statement;
  const votes = votesInBrackets(statement);
  return `**${met ? "Met" : "Not met"}**${votes}: ${plain(text)} — ${plain(reason)}`;
}

function describeScores({ score, a, b }: CriterionScore, scale: Scale): string {
  if (a === undefined || b === undefined) return formatRowScore(score, scale);
  return `A ${formatScore(a, scale)}, B ${formatScore(b, scale)}`;
}

function plain(text: string): string {
  return inertInMarkdown(shorten(text, LONGEST_REASON));
}
