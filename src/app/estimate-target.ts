import type { Row, RowContent } from "../core/datasets/row";
import type { Model, Usage } from "../core/models/model";
import {
  type CacheKeyOf,
  cacheKeysFor,
  firstValidReply,
  type ReplyCache,
} from "../core/models/reply-cache";
import { estimateUsage } from "../core/spending/cost";
import type { Generation } from "../core/targets/generation";
import { targetQuestion } from "../engine/rows/generate";

/** About as long as an answer is taken to be. */
const FILLER = "word ".repeat(200);

/** A row as the judge will see it. Unless its output is `made`, a stand-in takes its place. */
export interface Foreseen {
  content: RowContent;
  made: boolean;
}

/** Counts the calls to the target that rows would take beyond the cache. */
export class TargetTally {
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  calls = 0;
  private readonly uncached = new Set<string>();
  private readonly keyOf: CacheKeyOf;

  constructor(
    private readonly generation: Generation,
    private readonly target: Model,
    private readonly cache: ReplyCache | undefined,
  ) {
    this.keyOf = cacheKeysFor(target);
  }

  /** Undefined for a row that will not reach the judge. */
  add(row: Row): Foreseen | undefined {
    const request = this.generation.request(row);
    if ("fault" in request) return undefined;
    const key = this.keyOf(request, 0);
    const found = firstValidReply(this.cache, key, targetQuestion(request));
    if (found) {
      const content = this.generation.content(row, request, String(found.reply));
      return "lack" in content ? undefined : { content, made: true };
    }

    // Without a cache, equal rows share a call only if they happen to be in flight together.
    const shared = this.cache !== undefined && this.uncached.has(key);
    this.uncached.add(key);
    if (!shared) this.count(estimateUsage(request));
    const output = `${this.cache ? key : this.calls} ${FILLER}`;
    return { content: { ...this.generation.awaiting(row), output }, made: false };
  }

  private count({ inputTokens, outputTokens }: Usage): void {
    this.calls++;
    if (this.target.unmetered) return;
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
  }
}
