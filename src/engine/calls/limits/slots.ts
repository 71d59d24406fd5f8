/** The rounds of calls before more at once are tried. They double with each try that is refused. */
const FIRST_ROUNDS = 1;
const MOST_ROUNDS = 32;
/** A call can slip in as another leaves, so more at once must be taken this many times. */
const PROOFS = 4;
/** A try that costs a pause is made so seldom that the pauses take a twentieth of the time. */
const PAUSES_BETWEEN_TRIES = 20;

/** Learns how many calls at once a server takes, and now and then tries more. */
export class Slots {
  /** The most calls at once that are known to be taken. */
  known = Infinity;
  private step = 1;
  private rounds = FIRST_ROUNDS;
  private served = 0;
  private proofs = 0;
  private noTryUntil = 0;

  /** Tries for more have been refused while other calls were served, so this is a real limit. */
  get isConfirmed(): boolean {
    return this.rounds > 2 * FIRST_ROUNDS;
  }

  /** It has lasted long enough to tell the user of. */
  get isSettled(): boolean {
    return this.rounds > FIRST_ROUNDS || this.served > 2 * this.known;
  }

  allowed(now: number): number {
    return this.known + (this.isTrying && now >= this.noTryUntil ? this.step : 0);
  }

  private get isTrying(): boolean {
    return this.served >= this.rounds * this.known;
  }

  limitTo(calls: number, now = 0, pauseMs = 0): void {
    this.known = calls;
    this.step = 1;
    this.rounds = FIRST_ROUNDS;
    this.served = this.proofs = 0;
    this.noTryUntil = now + (PAUSES_BETWEEN_TRIES / 2) * pauseMs;
  }

  /** `load` counts the calls in flight at this one's start, itself included. */
  accepted(load: number, ceiling: number): void {
    this.served++;
    if (load <= this.known || !this.isTrying || ++this.proofs < PROOFS) return;
    this.proofs = 0;
    this.known = load >= ceiling ? Infinity : load;
    this.step++;
    this.rounds = FIRST_ROUNDS;
    this.served = load;
  }

  tryRefused(now: number, pauseMs: number): void {
    if (this.isTrying) this.rounds = Math.min(MOST_ROUNDS, 2 * this.rounds);
    this.step = 1;
    this.served = this.proofs = 0;
    this.noTryUntil = now + PAUSES_BETWEEN_TRIES * pauseMs;
  }
}
