import type { RunOverview } from "../../core/runs/view";
import { formatCount, plural } from "../../core/runs/wording";
import { excerpt } from "../../core/text";
import type { Figure, Measure, RunModel } from "../../core/view-models/run";
import { listed, ROWS_SHOWN } from "./listing";
import { bar, plain } from "./terminal";

const TAGS_SHOWN = 12;

export function criteriaBars({ criteria }: RunModel): string[] {
  const width = Math.max(...criteria.map(({ name }) => name.length));
  return criteria.flatMap(({ measure, suffix }) => {
    if (!measure) return [];
    const reach = measure.lacksRows ? ` in ${plural(measure.rows, "row")}` : "";
    return `${measureBar(measure, width)}${suffix ? ` ${plain(suffix)}` : ""}${reach}`;
  });
}

export function metricBars({ metrics }: RunModel): string[] {
  const width = Math.max(...metrics.map(({ name }) => name.length));
  return metrics.map((metric) => `${measureBar(metric, width)} in ${plural(metric.rows, "row")}`);
}

function measureBar({ name, mean }: Measure, width: number): string {
  return `${plain(name).padEnd(width)}  ${bar(mean.value, 20)}  ${mean.text}`;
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

export function tagScores({ tags, contender, kind }: RunModel): string[] {
  const shown = tags
    .slice(0, TAGS_SHOWN)
    .map((row) => ({ ...row, tag: plain(excerpt(row.tag, 30)) }));
  const width = Math.max(...shown.map(({ tag }) => tag.length));
  const lines = shown.map(({ tag, scored, score, passRate }) => {
    const parts = [
      score && `${score.text} ${inBrackets(score)}`,
      passRate && kind !== "winner" && `${passRate} pass`,
      `${scored} scored`,
    ];
    return `${tag.padEnd(width)}  ${parts.filter(Boolean).join(" · ")}`;
  });
  const title = contender ? `Win rate by tag, for ${plain(contender)}` : "By tag";
  return listed(title, lines, tags.length - TAGS_SHOWN);
}

export function inBrackets({ range }: Figure): string {
  return range ? `(95% interval ${range})` : "(one row: no interval)";
}
