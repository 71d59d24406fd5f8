import type { Interval } from "./interval";

/** The shares of its wealth that each bettor stakes. Small, steady changes need the bold ones. */
const STAKES = [0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95];

type Side = 1 | -1;

/**
 * A two-sided test that differences in -1..1 have a mean of zero, which may be read after every
 * one of them: Waudby-Smith and Ramdas's hedged capital, spread over fixed stakes.
 *
 * Bettors on each side start with 1. If the mean is zero the game is fair, and the chance that a
 * side's average wealth ever reaches 2 / alpha is at most alpha / 2, whatever the distribution.
 */
export class BettingTest {
  private readonly counts = new Map<number, number>();
  private readonly rising = STAKES.map((stake) => ({ stake, logWealth: 0 }));
  private readonly falling = STAKES.map((stake) => ({ stake, logWealth: 0 }));
  private seen = 0;
  private total = 0;

  constructor(private readonly alpha: number) {}

  add(difference: number): void {
    this.seen++;
    this.total += difference;
    this.counts.set(difference, (this.counts.get(difference) ?? 0) + 1);
    if (difference === 0) return;
    for (const bettor of this.rising) bettor.logWealth += Math.log1p(bettor.stake * difference);
    for (const bettor of this.falling) bettor.logWealth += Math.log1p(-bettor.stake * difference);
  }

  /** The sign of the mean, if the differences so far prove it; else 0. */
  get sign(): Side | 0 {
    if (this.hasWon(this.rising)) return 1;
    return this.hasWon(this.falling) ? -1 : 0;
  }

  /** The confidence sequence: every mean against which neither side would have won by now. */
  interval(): Interval | null {
    return this.seen === 0 ? null : [this.bound(1), -this.bound(-1)];
  }

  /** The lowest mean of `side` times the differences that stands. */
  private bound(side: Side): number {
    const mean = (side * this.total) / this.seen;
    if (mean <= -1) return -1;
    const stands = (claim: number): boolean => !this.hasWon(this.betAgainst(claim, side));
    // Searching on one side of zero keeps rounding from setting the interval against the sign.
    return this.sign === side ? bisect(0, mean, stands) : bisect(-1, Math.min(0, mean), stands);
  }

  private betAgainst(claim: number, side: Side): { logWealth: number }[] {
    return STAKES.map((stake) => {
      let logWealth = 0;
      for (const [difference, count] of this.counts) {
        logWealth += count * Math.log1p((stake * (side * difference - claim)) / (1 + claim));
      }
      return { logWealth };
    });
  }

  private hasWon(bettors: readonly { logWealth: number }[]): boolean {
    let wealth = 0;
    for (const { logWealth } of bettors) wealth += Math.exp(logWealth);
    return wealth / bettors.length >= 2 / this.alpha;
  }
}

const HALVINGS = 45;

/** Where `isPast` turns from false to true, strictly between `low` and `high`. */
function bisect(low: number, high: number, isPast: (value: number) => boolean): number {
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (isPast(middle)) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}
