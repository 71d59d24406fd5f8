import type { Usage } from "../../core/models/model";
import type { Role } from "./query";

export interface Tally {
  calls: number;
  usage: Usage;
}

/** Of all dry runs, as one may be given the placeholders of another. */
let unkeyedCalls = 0;

/** Takes the place of a session's models: it counts what the cache lacks, and calls nothing. */
export class DryRun {
  /** Embeddings go in batches, so theirs counts texts. */
  readonly tallies = { judge: emptyTally(), target: emptyTally(), embeddings: emptyTally() };
  private readonly counted = new Set<string>();

  /** Gives an id for the call. Requests with one cache `key` are paid for once. */
  count(role: Role | "embeddings", usage: Usage, key?: string): string {
    if (key !== undefined && this.counted.has(key)) return key;
    if (key !== undefined) this.counted.add(key);
    const tally = this.tallies[role];
    tally.calls++;
    tally.usage.inputTokens += usage.inputTokens;
    tally.usage.outputTokens += usage.outputTokens;
    return key ?? String(++unkeyedCalls);
  }
}

function emptyTally(): Tally {
  return { calls: 0, usage: { inputTokens: 0, outputTokens: 0 } };
}
