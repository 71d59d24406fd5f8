// A run by criterion, metric, check and tag.

import { formatMetric, titledMetrics } from "../../core/metrics/metrics";
import { MODES } from "../../core/modes/modes";
import { contenderOf } from "../../core/modes/ranking/wording";
import type { RunOverview } from "../../core/runs/view";
import {
  formatCount,
  formatInterval,
  formatPercent,
  formatScore,
  plural,
} from "../../core/runs/wording";
import type { Interval } from "../../core/stats/interval";
import { excerpt } from "../../core/text";
import { listed, ROWS_SHOWN } from "./listing";
import { bar, plain } from "./terminal";

const TAGS_SHOWN = 12;

export function criteriaBars({ summary, header }: RunOverview): string[] {
  const { criteria, mode } = header.settings;
  const areStatements = MODES[mode].criteria.kind === "statements";
  const contender = contenderOf(summary);
  const width = Math.max(...criteria.map(({ name }) => name.length));
  return criteria.flatMap(({ name, scale }) => {
    const mean = summary.criteria[name];
    if (mean === undefined) return [];
    const { score, rows } = mean;
    const unit = contender ? `for ${plain(contender)}` : areStatements && "met";
    const figure = unit ? `${formatPercent(score)} ${unit}` : formatScore(score, scale);
    const reach = rows < summary.scored ? ` in ${plural(rows, "row")}` : "";
    return `${plain(name).padEnd(width)}  ${bar(score, 20)}  ${figure}${reach}`;
  });
}

export function metricBars({ summary }: RunOverview): string[] {
  const metrics = titledMetrics(summary.metrics);
  const width = Math.max(...metrics.map(([title]) => title.length));
  return metrics.map(
    ([title, { score, rows }]) =>
      `${title.padEnd(width)}  ${bar(score, 20)}  ${formatMetric(score)} in ${plural(rows, "row")}`,
  );
}

export function checkCounts({ summary: { checks } }: RunOverview): string[] {
  if (!checks) return [];
  const title = `${formatCount(checks.failed)} of ${plural(checks.rows, "row")} failed a check`;
  if (checks.failed === 0) return [title];
  const lines = checks.failures
    .slice(0, ROWS_SHOWN)
    .map(({ name, rows }) => `${plain(name)}: ${plural(rows, "row")}`);
  return listed(title, lines, checks.failures.length - ROWS_SHOWN);
}

export function tagScores({ summary, header }: RunOverview): string[] {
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

export function inBrackets(interval: Interval | null, format: (value: number) => string): string {
  return interval ? `(95% interval ${formatInterval(interval, format)})` : "(one row: no interval)";
}
