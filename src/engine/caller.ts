import pLimit, { type LimitFunction } from "p-limit";
import { messageOf } from "../core/errors";
import {
  type CacheKeyOf,
  cacheKeysFor,
  firstValidReply,
  type ReplyCache,
} from "../core/models/reply-cache";
import type { Question } from "../core/modes/mode";
import type { Answer } from "../core/runs/run";
import { ask, type AskContext, type Asked, type AskResult } from "./ask";

export interface CallerOptions extends AskContext {
  cache: ReplyCache | undefined;
  /** Call the model even where the cache has a reply. */
  fresh: boolean;
}

export interface Answered {
  result: AskResult;
  answer: Answer;
}

/** Answers questions from the cache, or else from the model under one bound on concurrency. */
export class Caller {
  private readonly limit: LimitFunction;
  private readonly keyOf: CacheKeyOf;
  private readonly inFlight = new Map<string, Promise<Answered>>();
  /** Called whenever a slot frees up. */
  onSlotFreed: () => void = () => undefined;

  constructor(private readonly options: CallerOptions) {
    this.limit = pLimit(options.calls.concurrency);
    this.keyOf = cacheKeysFor(options.model);
  }

  /** Whether enough calls wait to fill every slot once more. */
  get saturated(): boolean {
    return this.limit.pendingCount >= this.limit.concurrency;
  }

  async answer(question: Question<unknown>, sample: number): Promise<Answered> {
    const key = this.keyOf(question.request, sample);
    const stored = this.fromCache(key, question, sample);
    if (stored) return stored;

    const twin = this.inFlight.get(key);
    if (twin) {
      const { result, answer } = await twin;
      return { result, answer: { sample, cached: true, attempts: answer.attempts, durationMs: 0 } };
    }
    const call = this.limit(() => this.call(key, question, sample));
    this.inFlight.set(key, call);
    try {
      return await call;
    } finally {
      this.inFlight.delete(key);
      this.onSlotFreed();
    }
  }

  private fromCache(
    key: string,
    question: Question<unknown>,
    sample: number,
  ): Answered | undefined {
    const found = this.options.fresh
      ? undefined
      : firstValidReply(this.options.cache, key, question);
    if (!found) return undefined;
    const answer = { sample, cached: true, attempts: found.attempts, durationMs: 0 };
    return { result: { kind: "reply", reply: found.reply }, answer };
  }

  private async call(key: string, question: Question<unknown>, sample: number): Promise<Answered> {
    const started = performance.now();
    const asked = await ask(question, this.options);
    if (asked.result.kind === "reply") this.keep(key, asked);
    const { result, attempts, usage } = asked;
    const durationMs = Math.round(performance.now() - started);
    return { result, answer: { sample, cached: false, attempts, usage, durationMs } };
  }

  /** Going on without a cache would spend money on replies that are then lost. */
  private keep(key: string, { attempts, usage }: Asked): void {
    try {
      this.options.cache?.put(key, {
        attempts: attempts.filter(({ reply }) => reply !== undefined),
        model: this.options.model.name,
        at: new Date().toISOString(),
        usage,
      });
    } catch (error) {
      this.options.halt.stop({ code: "storage", message: messageOf(error) });
    }
  }
}
