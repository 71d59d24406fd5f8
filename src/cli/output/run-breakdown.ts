import { describeClassFilter } from "../../core/classify/wording";
import {
  formatRating,
  formatTally,
  leaderboardNotes,
  shortName,
} from "../../core/modes/ranking/wording";
import type { RunOverview } from "../../core/runs/view";
import { formatCount, formatInterval, formatPercent, plural } from "../../core/runs/wording";
import type { Interval } from "../../core/stats/interval";
import type { LeaderboardEntry } from "../../core/stats/leaderboard";
import { excerpt } from "../../core/text";
import { CLASS_COLUMNS, classCells } from "../../core/view-models/classification";
import type { Figure, Measure, RunModel } from "../../core/view-models/run";
import { aligned, listed, ROWS_SHOWN } from "./listing";
import { bar, plain, styled } from "./terminal";

const ENTRIES_SHOWN = 32;
const HEADINGS = ["Rank", "Output", "Rating (95%)", "Win rate (95%)", "Won–tied–lost", "Rows"];

const TAGS_SHOWN = 12;

export function criteriaBars({ criteria }: RunModel): string[] {
  const width = Math.max(...criteria.map(({ name }) => name.length));
  return criteria.flatMap(({ name, measure, absence, suffix }) => {
    if (!measure) return absence ? `${plain(name).padEnd(width)}  ${absence}` : [];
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

export function classLines({ classification }: RunModel): string[] {
  if (!classification) return [];
  const { classes } = classification;
  const rows = classes
    .slice(0, TAGS_SHOWN)
    .map((one) => classCells({ ...one, name: plain(excerpt(one.name, 40)) }));
  const [headings = "", ...lines] = aligned([CLASS_COLUMNS, ...rows]);
  return listed(
    "Classes, the weakest first",
    [styled("dim", headings), ...lines],
    classes.length - TAGS_SHOWN,
  );
}

export function confusionLines({ classification }: RunModel): string[] {
  const { confusions = [] } = classification ?? {};
  const lines = confusions
    .slice(0, ROWS_SHOWN)
    .map((cell) => `${plural(cell.rows, "row")}: ${plain(describeClassFilter(cell))}`);
  return listed("Most common confusions", lines, confusions.length - ROWS_SHOWN);
}

export function tagScores({
  tags,
  contender,
  kind,
  classification,
  isPassRate,
}: RunModel): string[] {
  const shown = tags
    .slice(0, TAGS_SHOWN)
    .map((row) => ({ ...row, tag: plain(excerpt(row.tag, 30)) }));
  const width = Math.max(...shown.map(({ tag }) => tag.length));
  const lines = shown.map(({ tag, scored, score, passRate }) => {
    const parts = [
      score && `${score.text} ${inBrackets(score)}`,
      passRate && kind !== "winner" && !classification && !isPassRate && `${passRate} pass`,
      `${scored} scored`,
    ];
    return `${tag.padEnd(width)}  ${parts.filter(Boolean).join(" · ")}`;
  });
  const usual = isPassRate ? "Pass rate by tag" : "By tag";
  const title = contender ? `Win rate by tag, for ${plain(contender)}` : usual;
  return listed(title, lines, tags.length - TAGS_SHOWN);
}

export function inBrackets({ range }: Figure): string {
  return range ? `(95% interval ${range})` : "(one row: no interval)";
}

export function leaderboardLines({ summary }: RunOverview): string[] {
  const { leaderboard = [] } = summary;
  if (leaderboard.length === 0) return [];
  const grouped = leaderboard.some(({ group }) => group > 1);
  const rows = leaderboard
    .slice(0, ENTRIES_SHOWN)
    .map((entry) => (grouped ? [String(entry.group), ...cellsOf(entry)] : cellsOf(entry)));
  const [headings = "", ...lines] = aligned([grouped ? ["Group", ...HEADINGS] : HEADINGS, ...rows]);
  const left = leaderboard.length - rows.length;
  const more = left > 0 ? [`and ${formatCount(left)} more; --json lists every one`] : [];
  const notes = [...more, ...leaderboardNotes(summary)].map((note) => styled("dim", plain(note)));
  return [styled("bold", "Leaderboard"), styled("dim", headings), ...lines, ...notes];
}

function cellsOf(entry: LeaderboardEntry): string[] {
  return [
    String(entry.rank),
    plain(shortName(entry.name)),
    entry.rating === null ? "–" : figure(entry.rating, entry.ratingInterval, formatRating),
    figure(entry.winRate, entry.winRateInterval, formatPercent),
    formatTally(entry),
    formatCount(entry.rows),
  ];
}

function figure(value: number, interval: Interval | null, format: typeof formatRating): string {
  const range = interval ? formatInterval(interval, format) : "one row";
  return `${format(value).padStart(4)} (${range})`;
}
