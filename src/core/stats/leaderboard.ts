import { mean, sum } from "./describe";
import { type Interval, meanInterval } from "./interval";
import { ratingsOf } from "./ratings";
import { type GameResult, ranked, type Tally, tallyGames, winShare } from "./standings";

export interface LeaderboardEntry extends Tally {
  name: string;
  /** From 1, the largest first. Outputs of two groups never met, even through others. */
  group: number;
  /** From 1, within the group, by rating. Equal ratings share a rank. */
  rank: number;
  /** The rows in which it had a game. */
  rows: number;
  /** The mean over those rows of the share of its games that it won, with a tie as half. */
  winRate: number;
  /** 95%. Both intervals are null with fewer than two rows. */
  winRateInterval: Interval | null;
  /** Bradley-Terry; the group's mean is 1000. Null in a group too large, which ranks by win rate. */
  rating: number | null;
  ratingInterval: Interval | null;
}

/** The fit takes cubic time, and is made again while a run streams. */
const MOST_RATED = 200;

interface Group {
  names: string[];
  rows: GameResult[][];
}

/** `rows` holds the games of each scored row. The best come first, group by group. */
export function leaderboardOf(rows: GameResult[][]): LeaderboardEntry[] {
  const tallies = new Map<string, Tally[]>();
  const groups = new Map<string, Group>();
  for (const games of rows) {
    const inRow = tallyGames(games);
    for (const [name, tally] of inRow) {
      const earlier = tallies.get(name);
      if (earlier) earlier.push(tally);
      else tallies.set(name, [tally]);
    }
    // The games of a row link all its names.
    joinGroups(groups, [...inRow.keys()])?.rows.push(games);
  }
  return [...new Set(groups.values())]
    .sort((first, second) => second.names.length - first.names.length)
    .flatMap((group, index) => entriesOf(group, index + 1, tallies));
}

/** Puts the names, and all that are grouped with any of them, in one group. */
function joinGroups(groups: Map<string, Group>, names: string[]): Group | undefined {
  const touched = new Set(names.map((name) => groups.get(name) ?? { names: [name], rows: [] }));
  const [largest, ...others] = [...touched].sort(
    (first, second) => second.names.length - first.names.length,
  );
  if (!largest) return undefined;
  for (const name of names) groups.set(name, largest);
  for (const other of others) {
    for (const games of other.rows) largest.rows.push(games);
    for (const name of other.names) {
      largest.names.push(name);
      groups.set(name, largest);
    }
  }
  return largest;
}

function entriesOf(
  { names, rows }: Group,
  group: number,
  tallies: Map<string, Tally[]>,
): LeaderboardEntry[] {
  const ratings = names.length > MOST_RATED ? [] : ratingsOf(names, rows);
  const entries = names.map((name, player) => {
    const byRow = tallies.get(name) ?? [];
    const shares = byRow.map(winShare);
    const { rating = null, interval = null } = ratings[player] ?? {};
    return {
      name,
      group,
      rows: byRow.length,
      wins: sum(byRow.map(({ wins }) => wins)),
      ties: sum(byRow.map(({ ties }) => ties)),
      losses: sum(byRow.map(({ losses }) => losses)),
      winRate: mean(shares),
      winRateInterval: meanInterval(shares),
      rating,
      ratingInterval: byRow.length < 2 ? null : interval,
    };
  });
  return ranked(entries, ({ rating, winRate }) => rating ?? winRate);
}
