import { setTimeout as sleep } from "node:timers/promises";
import { cosineSimilarity } from "../../core/metrics/cosine";
import type { RowError } from "../../core/runs/verdict";
import type { Spending } from "../../core/spending/amounts";
import type { Embedded, Embedder } from "../calls/embedder";

/** Long enough for the rows that start together to share a call. */
const GATHER_MS = 5;

interface Batch {
  texts: string[];
  results: Promise<Embedded[]>;
}

/** Rows that ask while one batch is on its way go together in the next. */
export class SimilarityMeter {
  private gathering: Batch | undefined;
  private previous: Promise<unknown> = Promise.resolve();

  constructor(private readonly embedder: Embedder) {}

  /** To the nearest reference. The code `halted` means that the session stopped first. */
  async measure(answer: string, references: string[]): Promise<number | RowError> {
    // An empty answer has no embedding, but it is a bad answer and not a failure.
    if (answer.trim() === "") return 0;
    const vectors: Float32Array[] = [];
    for (const result of await this.embed([answer, ...references])) {
      if ("error" in result) return result.error;
      vectors.push(result.vector);
    }
    const [own = new Float32Array(), ...others] = vectors;
    return Math.max(...others.map((other) => cosineSimilarity(own, other)));
  }

  /** What has been spent since this was last asked. */
  takeSpending(): Spending | undefined {
    return this.embedder.takeSpending();
  }

  close(): void {
    this.embedder.close();
  }

  private async embed(texts: string[]): Promise<Embedded[]> {
    const batch = (this.gathering ??= this.openBatch());
    const end = batch.texts.push(...texts);
    return (await batch.results).slice(end - texts.length, end);
  }

  private openBatch(): Batch {
    const texts: string[] = [];
    const results = Promise.allSettled([this.previous, sleep(GATHER_MS)]).then(() => {
      this.gathering = undefined;
      return this.embedder.embed(texts);
    });
    this.previous = results;
    return { texts, results };
  }
}
