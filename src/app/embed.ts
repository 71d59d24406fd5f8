import { messageOf } from "../core/errors";
import { digest } from "../core/hash";
import { canonicalJson } from "../core/json";
import { CallError } from "../core/models/call-error";
import type { ModelSpec, Usage } from "../core/models/model";
import { NO_SPENDING, sumOfSpending } from "../core/runs/spending";
import type { RowError } from "../core/runs/verdict";
import type { Spending } from "../core/spending/amounts";
import { costOf, estimateUsage, priceOf } from "../core/spending/cost";
import { FailureStreak } from "../engine/calls/failure-streak";
import { RateLimitedClient, type RunContext } from "../engine/calls/rate-limited-client";
import { inBatches } from "../providers/embeddings/batches";
import type { EmbeddingModel } from "../providers/embeddings/embedding-model";
import { embeddingsOf } from "../providers/embeddings/providers";
import { VectorCache } from "../store/vector-cache";
import { type Connection, modelOptionsFor } from "./models/connect";
import { requirePrices } from "./run/session";
import { teamOf } from "./workspace/team";
import type { Workspace } from "./workspace/workspace";

/** The code `halted` means that the run stopped first, which is no fault of the text. */
export type Embedded = { vector: Float32Array } | { error: RowError };

type Results = Map<string, Embedded>;

/** Failures of a whole batch that one text in it may have caused. */
const FAULTS_OF_A_TEXT = new Set(["too-long", "refused", "rejected"]);

const EMPTY = { error: { code: "empty-text", message: "An empty text has no embedding." } };
const HALTED = { error: { code: "halted", message: "The run ended before this was embedded." } };

/** Makes an embedding model ready to be called. It makes no call. */
export async function connectEmbeddings(
  spec: ModelSpec,
  connection: Connection,
): Promise<EmbeddingModel> {
  const create = embeddingsOf(spec.model);
  return create((await modelOptionsFor(spec, connection)).options);
}

/** Gives each text's key in the cache of vectors. */
export function vectorKeysFor(model: EmbeddingModel): (text: string) => string {
  const identity = canonicalJson(model.identity);
  return (text) => digest(`${identity}\n${JSON.stringify(text)}`, 32);
}

export function embeddingUsage(texts: string[]): Usage {
  const messages = texts.map((content) => ({ role: "user" as const, content }));
  return { ...estimateUsage({ messages, schema: {} }), outputTokens: 0 };
}

/** One embedding model, as one run uses it. Close it when every `embed` has settled. */
export class Embedder {
  private readonly client: RateLimitedClient;
  private readonly cache: VectorCache | undefined;
  private readonly keyOf: (text: string) => string;
  private spending: Spending | undefined;
  private readonly streak = new FailureStreak(false);
  /** The batch that each text on its way is in. */
  private readonly pending = new Map<string, Promise<Results>>();

  /** Without a workspace, the cache is neither read nor written. */
  constructor(
    private readonly model: EmbeddingModel,
    private readonly context: RunContext,
    workspace?: Workspace,
  ) {
    requirePrices(context.calls, [model]);
    const price = priceOf(model, context.calls);
    this.client = new RateLimitedClient(model, { paid: model.paid, price }, context);
    this.cache = workspace && new VectorCache(workspace.store, teamOf(workspace));
    this.keyOf = vectorKeysFor(model);
  }

  /** Gives one result for each text, in their order. A fault that would hit all stops the run. */
  async embed(texts: readonly string[]): Promise<Embedded[]> {
    const fetching = this.cache?.fetch(keysOf(texts, this.keyOf));
    if (fetching) await fetching.catch((error: unknown) => this.stopFor(error));
    const known: Results = new Map();
    const wanted: string[] = [];
    for (const text of new Set(texts)) {
      const result = text.trim() === "" ? EMPTY : this.fromCache(text);
      if (result) known.set(text, result);
      else if (!this.pending.has(text)) wanted.push(text);
    }
    for (const batch of inBatches(wanted, this.model.batchLimit)) {
      const call = this.call(batch).finally(() => {
        for (const text of batch) this.pending.delete(text);
      });
      for (const text of batch) this.pending.set(text, call);
    }
    return Promise.all(
      texts.map(
        async (text) => known.get(text) ?? (await this.pending.get(text))?.get(text) ?? HALTED,
      ),
    );
  }

  /** What has been spent since this was last asked. */
  takeSpending(): Spending | undefined {
    const { spending } = this;
    this.spending = undefined;
    return spending;
  }

  close(): void {
    this.client.close();
    this.cache?.close();
  }

  /** Leaves out the texts that the run ended before. */
  private async call(texts: string[]): Promise<Results> {
    const reply = await this.client.send({
      make: ({ signal }) => this.model.embed(texts, signal),
      estimate: embeddingUsage(texts),
      onFailure: ({ details }) => this.spend(details.usage && details),
    });
    if (reply instanceof CallError) return this.failed(texts, reply);

    const results: Results = new Map();
    if (reply) {
      this.spend(reply);
      this.streak.succeeded();
    }
    for (const [index, text] of texts.entries()) {
      const vector = reply?.vectors[index];
      if (!vector) continue;
      results.set(text, { vector });
      this.withCache((cache) => cache.put(this.keyOf(text), vector));
    }
    return results;
  }

  private async failed(texts: string[], { code, message, remedy }: CallError): Promise<Results> {
    if (remedy === "fail-row" && texts.length > 1 && FAULTS_OF_A_TEXT.has(code)) {
      const middle = Math.ceil(texts.length / 2);
      const halves = [texts.slice(0, middle), texts.slice(middle)];
      const results = await Promise.all(halves.map((half) => this.call(half)));
      return new Map(results.flatMap((half) => [...half]));
    }
    const error = { code, message: `${this.model.name} gave no embedding. ${message}` };
    if (remedy === "stop-run") {
      this.context.cancellation.stop(error);
      return new Map();
    }
    const fault = this.streak.failed(error);
    if (fault) this.context.cancellation.stop(fault);
    return new Map(texts.map((text) => [text, { error }]));
  }

  private fromCache(text: string): Embedded | undefined {
    const vector = this.withCache((cache) => cache.get(this.keyOf(text)));
    return vector && { vector };
  }

  /** A call that failed, which has no `reply`, counts but costs nothing. */
  private spend(reply?: { usage?: Usage }): void {
    const usage = reply ? reply.usage : { inputTokens: 0, outputTokens: 0 };
    const cost = reply ? costOf(usage, priceOf(this.model, this.context.calls)) : 0;
    const inputTokens = usage?.inputTokens ?? null;
    const call = { ...NO_SPENDING, calls: 1, inputTokens, cost: cost ?? null };
    this.spending = sumOfSpending(this.spending ?? NO_SPENDING, call);
  }

  /** Going on without a cache would spend money on vectors that are then lost. */
  private withCache<Result>(use: (cache: VectorCache) => Result): Result | undefined {
    try {
      return this.cache && use(this.cache);
    } catch (error) {
      this.stopFor(error);
      return undefined;
    }
  }

  private stopFor(error: unknown): void {
    this.context.cancellation.stop({ code: "storage", message: messageOf(error) });
  }
}

/** Lazily, as only a team's cache reads them. */
function* keysOf(texts: readonly string[], keyOf: (text: string) => string): Generator<string> {
  for (const text of texts) yield keyOf(text);
}
