/** All that a leaderboard needs of a game: the names, and B's share of the point. */
export type GameResult = [a: string, b: string, pointsOfB: number];

export interface Tally {
  wins: number;
  ties: number;
  losses: number;
}

export const NO_GAMES: Tally = { wins: 0, ties: 0, losses: 0 };

/** Values closer than this differ only by rounding. */
const SAME = 1e-6;

/** Each name's wins, ties and losses. */
export function tallyGames(games: GameResult[]): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  function count(name: string, points: number): void {
    const tally = tallies.get(name) ?? { ...NO_GAMES };
    if (points === 1) tally.wins++;
    else if (points === 0) tally.losses++;
    else tally.ties++;
    tallies.set(name, tally);
  }
  for (const [a, b, pointsOfB] of games) {
    count(a, 1 - pointsOfB);
    count(b, pointsOfB);
  }
  return tallies;
}

/** The share of its games that an output won, with a tie as half; 0 where it had none. */
export function winShare({ wins, ties, losses }: Tally): number {
  return (wins + ties / 2) / Math.max(1, wins + ties + losses);
}

/** The highest first. Equals share a rank, as in 1, 1, 3, and keep their order. */
export function ranked<Item>(
  items: Item[],
  valueOf: (item: Item) => number,
): (Item & { rank: number })[] {
  const sorted = items
    .map((item) => ({ item, value: valueOf(item) }))
    .sort((first, second) => (same(first.value, second.value) ? 0 : second.value - first.value));
  let leader = { value: Infinity, rank: 0 };
  return sorted.map(({ item, value }, position) => {
    if (!same(value, leader.value)) leader = { value, rank: position + 1 };
    return { ...item, rank: leader.rank };
  });
}

function same(first: number, second: number): boolean {
  return Math.abs(first - second) < SAME;
}
