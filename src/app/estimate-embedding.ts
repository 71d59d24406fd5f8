import { referencesOf, type RowContent } from "../core/datasets/row";
import { candidateOf, type Judging } from "../core/judging/mode";
import type { Usage } from "../core/models/model";
import type { EmbeddingModel } from "../providers/embeddings/embedding-model";
import { VectorCache } from "../store/vector-cache";
import { embeddingUsage, vectorKeysFor } from "./embed";
import { teamOf } from "./workspace/team";
import type { Workspace } from "./workspace/workspace";

/** Counts the embeddings that rows would take beyond the cache. */
export class EmbeddingTally {
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  private readonly uncached = new Set<string>();
  private readonly cache: VectorCache | undefined;
  private readonly keyOf: (text: string) => string;

  /** The rows that are judged together, `rowsPerCall` of them, share a call. */
  constructor(
    private readonly judging: Judging,
    model: EmbeddingModel,
    workspace: Workspace | undefined,
    private readonly rowsPerCall: number,
  ) {
    this.cache = workspace && new VectorCache(workspace.store, teamOf(workspace));
    this.keyOf = vectorKeysFor(model);
  }

  get calls(): number {
    // A row has an answer and a reference.
    return Math.ceil(this.uncached.size / (2 * this.rowsPerCall));
  }

  add(row: RowContent): void {
    const answer = candidateOf(row, this.judging);
    const references = referencesOf(row);
    if (!answer || references.length === 0) return;
    for (const text of [answer, ...references]) {
      const key = this.keyOf(text);
      if (this.uncached.has(key) || this.cache?.get(key)) continue;
      this.uncached.add(key);
      this.usage.inputTokens += embeddingUsage([text]).inputTokens;
    }
  }

  close(): void {
    this.cache?.close();
  }
}
