import pLimit, { type LimitFunction } from "p-limit";
import { messageOf } from "../../core/errors";
import type { Question } from "../../core/judging/mode";
import { firstValidReply, type ReplyCache } from "../../core/models/reply-cache";
import type { Answer, Attempt } from "../../core/runs/run";
import type { Cancellation } from "../cancellation";
import type { Latch } from "../latch";
import type { ChainAsked, FallbackChain } from "./fallback-chain";
import type { AskResult, ModelClient } from "./model-client";

export interface CallerOptions {
  chain: FallbackChain;
  concurrency: number;
  cancellation: Cancellation;
  cache: ReplyCache | undefined;
  /** Call the model even where the cache has a reply. */
  fresh: boolean;
}

export interface Answered {
  result: AskResult;
  answer: Answer;
}

interface Request {
  question: Question<unknown>;
  sample: number;
  /** Its cache key under each judge of the chain. Empty without a cache. */
  keys: Map<ModelClient, string>;
}

/** The calls that any run of this process is making, by their keys. */
const callsInProcess = new Map<string, Promise<Answered>>();

/** Answers questions from the cache, or else from a model under one bound on concurrency. */
export class Caller {
  /** This run's calls, made or still queued. */
  private readonly callsInRun = new Map<string, Promise<Answered>>();
  private firstSystem: string | undefined;
  /** Called whenever a slot frees up. */
  onSlotFreed: () => void = () => undefined;

  constructor(
    private readonly options: CallerOptions,
    private readonly limit: LimitFunction = pLimit(options.concurrency),
  ) {}

  /** A caller of other models, under the same bound. */
  alongside(options: Pick<CallerOptions, "chain" | "cache" | "fresh">): Caller {
    const other = new Caller({ ...this.options, ...options }, this.limit);
    other.onSlotFreed = () => this.onSlotFreed();
    return other;
  }

  /** Whether enough calls wait to fill every slot once more. */
  get saturated(): boolean {
    return this.limit.pendingCount >= this.limit.concurrency;
  }

  async answer(question: Question<unknown>, sample: number): Promise<Answered> {
    const { chain, cache } = this.options;
    const keys = new Map<ModelClient, string>();
    if (cache) {
      for (const judge of chain.judges) keys.set(judge, judge.keyOf(question.request, sample));
    }
    const request = { question, sample, keys };
    const fetching = !this.options.fresh && cache?.fetch?.(keys.values());
    if (fetching) await fetching.catch((error: unknown) => this.stopFor(error));
    const stored = this.fromCache(request);
    if (stored) return stored;

    const identity = cache ? [...keys.values()].join() : this.wordsOf(request);
    const twin = this.callsInRun.get(identity);
    if (twin) return shared(await twin);
    try {
      const call = this.limit(() => this.inSlot(request, identity));
      return await announce(this.callsInRun, identity, call);
    } finally {
      this.onSlotFreed();
    }
  }

  /** Makes the files that the first replies will go to. */
  prepareCache(): void {
    for (const identity of this.callsInRun.keys()) {
      const [key = ""] = identity.split(",");
      this.store((cache) => cache.prepare(key));
    }
  }

  /** Tells this run's requests apart without the cost of a hash. */
  private wordsOf({ question, sample }: Request): string {
    const words = question.request.messages.map(({ role, content }) => {
      if (role !== "system") return role + content.length + content;
      // It is long, and mostly the same from one request to the next.
      this.firstSystem ??= content;
      return content === this.firstSystem ? role : role + content.length + content;
    });
    return sample + words.join();
  }

  private async inSlot(request: Request, identity: string): Promise<Answered> {
    const { fresh, cache, cancellation } = this.options;
    if (fresh || !cache) return this.call(request);

    // Another run may be making this very call, or may have made it while this one queued.
    const twin = callsInProcess.get(identity);
    if (twin) await settledOr(twin, cancellation.stopping);
    return this.fromCache(request) ?? announce(callsInProcess, identity, this.call(request));
  }

  private fromCache({ question, sample, keys }: Request): Answered | undefined {
    if (this.options.fresh) return undefined;
    for (const [judge, key] of keys) {
      const found = firstValidReply(this.options.cache, key, question);
      if (!found) continue;
      judge.streak.succeeded();
      const answer = { sample, cached: true, attempts: found.attempts, durationMs: 0 };
      return { result: { kind: "reply", reply: found.reply }, answer };
    }
    return undefined;
  }

  private async call({ question, sample, keys }: Request): Promise<Answered> {
    const started = performance.now();
    const asked = await this.options.chain.ask(question);
    this.keep(asked, keys);
    const { result, attempts } = asked;
    const durationMs = Math.round(performance.now() - started);
    return { result, answer: { sample, cached: false, attempts, durationMs } };
  }

  private keep({ judge, attempts }: ChainAsked, keys: Request["keys"]): void {
    const key = judge && keys.get(judge);
    if (key === undefined) return;
    const own = (attempt: Attempt): boolean =>
      attempt.judge === judge?.model.name && attempt.reply !== undefined;
    const entry = { attempts: attempts.filter(own), at: new Date().toISOString() };
    this.store((cache) => cache.put(key, entry));
  }

  /** Going on without a cache would spend money on replies that are then lost. */
  private store(write: (cache: ReplyCache) => void): void {
    try {
      if (this.options.cache) write(this.options.cache);
    } catch (error) {
      this.stopFor(error);
    }
  }

  private stopFor(error: unknown): void {
    this.options.cancellation.stop({ code: "storage", message: messageOf(error) });
  }
}

async function announce(
  calls: Map<string, Promise<Answered>>,
  identity: string,
  call: Promise<Answered>,
): Promise<Answered> {
  calls.set(identity, call);
  try {
    return await call;
  } finally {
    calls.delete(identity);
  }
}

function shared({ result, answer }: Answered): Answered {
  return { result, answer: { ...answer, cached: true, durationMs: 0 } };
}

function settledOr(call: Promise<unknown>, stopping: Latch): Promise<void> {
  return new Promise((resolve) => {
    function done(): void {
      stopListening();
      resolve();
    }
    const stopListening = stopping.listen(done);
    if (stopping.isSet) done();
    call.then(done, done);
  });
}
