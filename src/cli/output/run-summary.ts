import type { RunView, Workspace } from "../../app";
import { contenderOf } from "../../core/modes/ranking/wording";
import type { RunOverview } from "../../core/runs/view";
import {
  describeCalls,
  describeCoverage,
  describeSpending,
  formatCount,
  formatDuration,
  formatPercent,
  formatScore,
  plural,
} from "../../core/runs/wording";
import { describeTarget } from "../../core/targets/variant";
import { biasLines } from "../../core/trust/bias/wording";
import { describeReading } from "./dataset-wording";
import { judgeChangeLines } from "./judge-change";
import { leaderboardLines } from "./leaderboard";
import { paragraphs } from "./listing";
import { checkCounts, criteriaBars, inBrackets, metricBars, tagScores } from "./run-breakdown";
import { offlineLines, runTitle } from "./run-heading";
import { plain, styled } from "./terminal";
import { errorRows, failedRows, notApplicableRows } from "./worst-rows";

/** The answer first, then the criteria and warnings, then the worst rows. */
export async function describeRun(view: RunView, workspace: Workspace): Promise<string> {
  const overview = view.overview();
  const { settings, runId, mapping, subset, datasetFingerprint } = overview.header;
  const sections = [
    [
      runTitle(overview.header),
      ...subjectLine(overview),
      ...offlineLines(settings),
      ...describeReading(mapping, subset, overview.header).map(plain),
    ],
    [headline(overview), coverage(overview), ...agreement(overview)],
    await judgeChangeLines(workspace, view),
    leaderboardLines(overview),
    criteriaBars(overview),
    metricBars(overview),
    checkCounts(overview),
    tagScores(overview),
    warnings(overview),
    await failedRows(view),
    await errorRows(view),
    await notApplicableRows(view),
    [styled("dim", `Dataset fingerprint ${datasetFingerprint}`), styled("dim", `Run ${runId}`)],
  ];
  return paragraphs(sections);
}

function subjectLine({ header: { subject } }: RunOverview): string[] {
  if (!subject) return [];
  const prompt = subject.prompt ? `${subject.prompt.path} with ` : "";
  return [plain(`Outputs of ${prompt}${describeTarget(subject.target)}`)];
}

function headline({ summary, header }: RunOverview): string {
  const { score, interval, passRate, wins } = summary;
  const { scale } = header.settings;
  if (score === null || passRate === null) return styled("bold", "No row was scored");
  if (wins) {
    const rate = styled("bold", `B's win rate ${formatPercent(score)}`);
    const counts = `A ${formatCount(wins.a)} · tie ${formatCount(wins.tie)} · B ${formatCount(wins.b)}`;
    return `${rate} ${inBrackets(interval, formatPercent)}   ${counts}`;
  }
  if (summary.candidates) {
    const title = plain(`Win rate of ${contenderOf(summary) ?? ""}`);
    const rate = styled("bold", `${title}: ${formatPercent(score)}`);
    return `${rate} ${inBrackets(interval, formatPercent)}   first in ${formatPercent(passRate)} of rows`;
  }
  const onScale = (value: number): string => formatScore(value, scale);
  const mean = styled("bold", `${onScale(score)} / ${scale.max}`);
  return `${mean} ${inBrackets(interval, onScale)}   ${formatPercent(passRate)} pass`;
}

export function coverage({ summary, durationMs }: RunOverview): string {
  const parts = [describeCoverage(summary)];
  if (summary.errors > 0) parts.push(styled("red", plural(summary.errors, "error")));
  if (summary.notApplicable > 0) parts.push(`${formatCount(summary.notApplicable)} not applicable`);
  if (summary.skipped > 0) parts.push(styled("yellow", `${formatCount(summary.skipped)} skipped`));
  if (durationMs !== null) parts.push(formatDuration(durationMs));
  return [...parts, describeCalls(summary), ...describeSpending(summary)].join(" · ");
}

function agreement({ summary: { positionAgreement, labelAccuracy } }: RunOverview): string[] {
  const lines: string[] = [];
  if (positionAgreement !== null) {
    lines.push(`Both orders agree in ${formatPercent(positionAgreement)} of rows`);
  }
  if (labelAccuracy !== null) {
    lines.push(`${formatPercent(labelAccuracy)} of judgments match the labels`);
  }
  return lines;
}

export function warnings(overview: RunOverview): string[] {
  return biasLines(overview).flatMap(({ kind, message, advice }) => [
    kind === "warning" ? styled("yellow", `⚠ ${message}`) : message,
    ...(advice ? [`  ${advice}`] : []),
  ]);
}
