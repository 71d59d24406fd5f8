import { CallError } from "../../core/models/call-error";
import type { EmbeddingModel, Embeddings } from "../../core/models/model";
import type { ModelOptions } from "../provider";

export type EmbeddingApi = (
  options: ModelOptions,
  headers: Record<string, string>,
) => Pick<EmbeddingModel, "batchLimit" | "embed">;

/** Accepts only a usable vector for each text, all of one length. */
export function checkEmbeddings(
  texts: string[],
  lists: (number[] | undefined)[],
  inputTokens: number | undefined,
): Embeddings {
  const usage = inputTokens === undefined ? undefined : { inputTokens, outputTokens: 0 };
  const vectors = lists.map((list) => Float32Array.from(list ?? []));
  const usable = (vector: Float32Array): boolean =>
    vector.length === vectors[0]?.length &&
    vector.every(Number.isFinite) &&
    vector.some((value) => value !== 0);
  if (vectors.length === texts.length && vectors.every(usable)) return { vectors, usage };

  const message =
    "The server's answer does not hold a vector for each text. Check that the model makes embeddings.";
  // Tokens that the server counted are paid for, and a reply is what makes the budget see them.
  throw new CallError("server", "retry", message, usage && { reply: "", usage });
}
