/** The share of calls that any server may refuse by chance, and the most that is put down to it. */
const USUAL_CHANCE = 0.1;
export const MOST_CHANCE = 0.6;
/** The usual share weighs as much as this many calls. */
const PRIOR_CALLS = 10;
const REMEMBERED_CALLS = 200;
/** The log of the odds against chance at which refusals count as a limit: four in a row, at first. */
const SURE = 9;
const MOST_KEPT = 64;

/**
 * Tells refusals that come by chance from those of a limit. Chance scatters them among the calls,
 * while a limit refuses the next call too. Calls are numbered in the order of their starts, because
 * a refusal comes back long before the replies to the calls around it.
 */
export class Refusals {
  /** The numbers of the refused calls since the last limit, in order. */
  private recent: number[] = [];
  /** The calls that were refused by chance if the next one is accepted. */
  private readonly doubtful = new Set<number>();
  private calls = PRIOR_CALLS;
  private byChance = PRIOR_CALLS * USUAL_CHANCE;

  /** Close to a limit, refusals are scattered too, so calls that are slowed say nothing of chance. */
  accepted(call: number, isSlowed: boolean): void {
    if (this.doubtful.delete(call - 1)) this.byChance++;
    if (isSlowed || ++this.calls < REMEMBERED_CALLS) return;
    this.calls /= 2;
    this.byChance /= 2;
  }

  /** `explained`: the next call may pass only because it waits, which says nothing of chance. */
  refused(call: number, explained: boolean): void {
    this.doubtful.delete(call - 1);
    if (!explained) this.doubtful.add(call);
    this.recent.splice(this.recent.findLastIndex((other) => other < call) + 1, 0, call);
    if (this.recent.length > MOST_KEPT) this.recent.shift();
  }

  /** Whether some stretch of the latest calls holds far more refusals than chance would bring. */
  get showLimit(): boolean {
    const chance = Math.min(MOST_CHANCE, Math.max(USUAL_CHANCE, this.byChance / this.calls));
    const last = this.recent.at(-1) ?? 0;
    return this.recent.some(
      (first, at) => surprise(this.recent.length - at, last - first + 1, chance) >= SURE,
    );
  }

  /** Slowing down did nothing against this share of refusals. */
  allowFor(share: number): void {
    this.calls = REMEMBERED_CALLS / 4;
    this.byChance = share * this.calls;
  }

  /** The refusals so far have been acted on. Those from `firstOfLimit` on were not chance. */
  forget(firstOfLimit: number): void {
    this.recent = [];
    for (const call of this.doubtful) {
      if (call >= firstOfLimit || call < firstOfLimit - REMEMBERED_CALLS)
        this.doubtful.delete(call);
    }
  }
}

/** The log of the likelihood ratio between the share that was seen and `chance`. */
function surprise(refused: number, calls: number, chance: number): number {
  const share = refused / calls;
  if (share <= chance) return 0;
  const ofAccepted = share < 1 ? (calls - refused) * Math.log((1 - share) / (1 - chance)) : 0;
  return refused * Math.log(share / chance) + ofAccepted;
}
