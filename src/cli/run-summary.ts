import type { RunView } from "../app/run-view";
import type { Workspace } from "../app/workspace";
import { biasLines } from "../core/bias/wording";
import { formatMetric, titledMetrics } from "../core/metrics/metrics";
import { describeJudge, OFFLINE } from "../core/models/model";
import { contenderOf } from "../core/runs/ranking-wording";
import type { Interval, RunOverview } from "../core/runs/view";
import {
  describeCalls,
  describeCoverage,
  describeSpending,
  formatCount,
  formatDuration,
  formatInterval,
  formatPercent,
  formatScore,
  OFFLINE_NOTICE,
  plural,
} from "../core/runs/wording";
import { describeTarget } from "../core/targets/subject";
import { excerpt } from "../core/text";
import { describeReading } from "./dataset-wording";
import { judgeChangeLines } from "./judge-change";
import { leaderboardLines } from "./leaderboard-lines";
import { listed, ROWS_SHOWN } from "./listing";
import { bar, plain, styled } from "./terminal";
import { errorRows, failedRows, notApplicableRows } from "./worst-rows";

const TAGS_SHOWN = 12;

/** The answer first, then the criteria and warnings, then the worst rows. */
export async function describeRun(view: RunView, workspace: Workspace): Promise<string> {
  const overview = view.overview();
  const { dataset, settings, runId, mapping, subset, datasetFingerprint } = overview.header;
  const title = styled(
    "bold",
    plain(`${dataset} · ${settings.mode} · ${describeJudge(settings.judge)}`),
  );
  const offline = settings.judge.model === OFFLINE ? [styled("yellow", OFFLINE_NOTICE)] : [];
  const sections = [
    [
      title,
      ...subjectLine(overview),
      ...offline,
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
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function subjectLine({ header: { subject } }: RunOverview): string[] {
  if (!subject) return [];
  const prompt = subject.prompt ? `${subject.prompt.path} with ` : "";
  return [plain(`Outputs of ${prompt}${describeTarget(subject.target)}`)];
}

function inBrackets(interval: Interval | null, format: (value: number) => string): string {
  return interval ? `(95% interval ${formatInterval(interval, format)})` : "(one row: no interval)";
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

function criteriaBars({ summary, header }: RunOverview): string[] {
  const { criteria } = header.settings;
  const contender = contenderOf(summary);
  const width = Math.max(...criteria.map(({ name }) => name.length));
  return criteria.flatMap(({ name, scale }) => {
    const mean = summary.criteria[name];
    if (mean === undefined) return [];
    const { score, rows } = mean;
    const unit = contender ? `for ${plain(contender)}` : header.settings.mode === "rubric" && "met";
    const figure = unit ? `${formatPercent(score)} ${unit}` : formatScore(score, scale);
    const reach = rows < summary.scored ? ` in ${plural(rows, "row")}` : "";
    return `${plain(name).padEnd(width)}  ${bar(score, 20)}  ${figure}${reach}`;
  });
}

function metricBars({ summary }: RunOverview): string[] {
  const metrics = titledMetrics(summary.metrics);
  const width = Math.max(...metrics.map(([title]) => title.length));
  return metrics.map(
    ([title, { score, rows }]) =>
      `${title.padEnd(width)}  ${bar(score, 20)}  ${formatMetric(score)} in ${plural(rows, "row")}`,
  );
}

function checkCounts({ summary: { checks } }: RunOverview): string[] {
  if (!checks) return [];
  const title = `${formatCount(checks.failed)} of ${plural(checks.rows, "row")} failed a check`;
  if (checks.failed === 0) return [title];
  const lines = checks.failures
    .slice(0, ROWS_SHOWN)
    .map(({ name, rows }) => `${plain(name)}: ${plural(rows, "row")}`);
  return listed(title, lines, checks.failures.length - ROWS_SHOWN);
}

function tagScores({ summary, header }: RunOverview): string[] {
  const contender = contenderOf(summary);
  const format = (value: number): string =>
    contender ? formatPercent(value) : formatScore(value, header.settings.scale);
  const shown = summary.tags
    .slice(0, TAGS_SHOWN)
    .map((row) => ({ ...row, tag: plain(excerpt(row.tag, 30)) }));
  const width = Math.max(...shown.map(({ tag }) => tag.length));
  const lines = shown.map(({ tag, rows, scored, score, interval, passRate }) => {
    const parts = [`${formatCount(scored)} of ${formatCount(rows)} scored`];
    if (passRate !== null && !summary.wins) parts.unshift(`${formatPercent(passRate)} pass`);
    if (score !== null) parts.unshift(`${format(score)} ${inBrackets(interval, format)}`);
    return `${tag.padEnd(width)}  ${parts.join(" · ")}`;
  });
  const title = contender ? `Win rate by tag, for ${plain(contender)}` : "By tag";
  return listed(title, lines, summary.tags.length - TAGS_SHOWN);
}

export function warnings(overview: RunOverview): string[] {
  return biasLines(overview).flatMap(({ kind, message, advice }) => [
    kind === "warning" ? styled("yellow", `⚠ ${message}`) : message,
    ...(advice ? [`  ${advice}`] : []),
  ]);
}
