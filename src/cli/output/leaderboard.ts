import {
  formatRating,
  formatTally,
  leaderboardNotes,
  shortName,
} from "../../core/modes/ranking/wording";
import type { RunOverview } from "../../core/runs/view";
import { formatCount, formatInterval, formatPercent } from "../../core/runs/wording";
import type { Interval } from "../../core/stats/interval";
import type { LeaderboardEntry } from "../../core/stats/leaderboard";
import { aligned } from "./listing";
import { plain, styled } from "./terminal";

const ENTRIES_SHOWN = 32;
const HEADINGS = ["Rank", "Output", "Rating (95%)", "Win rate (95%)", "Won–tied–lost", "Rows"];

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
