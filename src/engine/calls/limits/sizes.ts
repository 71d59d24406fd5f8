const REMEMBERED = { calls: 100, refusals: 40 };
const FEWEST_REFUSALS = 16;
/** Refused calls that are this much longer than the rest show a limit on tokens. */
const LONGER = 1.6;

/** Learns whether a server counts calls or tokens, from the sizes of the calls that it refuses. */
export class Sizes {
  private readonly ofAccepted = new RecentMean(REMEMBERED.calls);
  private readonly ofRefused = new RecentMean(REMEMBERED.refusals);
  private lastRefused = 0;

  accepted(tokens: number): void {
    this.ofAccepted.add(tokens);
  }

  refused(tokens: number): void {
    // One call is often refused several times in a row.
    if (tokens !== this.lastRefused) this.ofRefused.add(tokens);
    this.lastRefused = tokens;
  }

  /** How many ordinary calls' worth of the limit a call takes. */
  weight(tokens: number): number {
    const usual = this.ofAccepted.mean;
    const { count, mean } = this.ofRefused;
    return usual > 0 && count >= FEWEST_REFUSALS && mean > LONGER * usual ? tokens / usual : 1;
  }
}

export class RecentMean {
  mean = 0;
  count = 0;

  constructor(private readonly remembered: number) {}

  add(value: number): void {
    this.mean += (value - this.mean) / Math.min(++this.count, this.remembered);
  }
}
