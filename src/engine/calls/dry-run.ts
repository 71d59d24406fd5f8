import type { Usage } from "../../core/models/model";
import { costOf } from "../../core/spending/cost";
import type { Price } from "../../core/spending/price";
import type { Role } from "./query";

export interface Tally {
  calls: number;
  usage: Usage;
  /** Added up call by call, as a price may depend on the size of a call. */
  cost: number;
}

/** Of all dry runs, as one may be given the placeholders of another. */
let unkeyedCalls = 0;

/** Takes the place of a session's models: it counts what the cache lacks, and calls nothing. */
export class DryRun {
  /** Embeddings go in batches, so theirs counts texts. */
  readonly tallies = {
    judge: emptyTally(),
    target: emptyTally(),
    simulator: emptyTally(),
    writer: emptyTally(),
    embeddings: emptyTally(),
  };
  /** In place of the judge's, one for each member of a jury. */
  readonly jury: Tally[];
  private readonly counted = new Set<string>();

  constructor(
    readonly prices: Partial<Record<Role | "embeddings", Price>> = {},
    private readonly juryPrices: (Price | undefined)[] = [],
  ) {
    this.jury = juryPrices.map(emptyTally);
  }

  /** Gives an id for the call. Requests with one cache `key` are paid for once. */
  count(role: Role | "embeddings", usage: Usage, key?: string, member = -1): string {
    if (key !== undefined && this.counted.has(key)) return key;
    if (key !== undefined) this.counted.add(key);
    const tally = this.jury[member] ?? this.tallies[role];
    tally.calls++;
    tally.usage.inputTokens += usage.inputTokens;
    tally.usage.outputTokens += usage.outputTokens;
    tally.cost += costOf(usage, member < 0 ? this.prices[role] : this.juryPrices[member]) ?? 0;
    return key ?? String(++unkeyedCalls);
  }
}

function emptyTally(): Tally {
  return { calls: 0, usage: { inputTokens: 0, outputTokens: 0 }, cost: 0 };
}
