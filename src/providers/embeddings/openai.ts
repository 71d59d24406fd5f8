import * as z from "zod";
import { route } from "../azure";
import { postJson } from "../http";
import { checkEmbeddings, type EmbeddingApi } from "./embedding-model";

const answerSchema = z.object({
  data: z.array(z.object({ index: z.number(), embedding: z.array(z.number()) })),
  usage: z.object({ prompt_tokens: z.number() }).optional().catch(undefined),
});

/**
 * OpenAI takes 2,048 texts and 300,000 tokens, and a token is at least a byte. Less is sent, to
 * fit a free tier's tokens for a minute, and so that the answer stays a few megabytes.
 */
const BATCH_LIMIT = { texts: 128, bytes: 100_000 };

function embeddingsAt(path: string): EmbeddingApi {
  return (options, headers) => ({
    batchLimit: BATCH_LIMIT,
    async embed(texts, signal) {
      const body = { ...options.params, model: options.model, input: texts };
      const answer = await postJson(options, { path, headers, body, signal });
      const { data: items = [], usage } = answerSchema.safeParse(answer).data ?? {};
      const byIndex = new Map(items.map(({ index, embedding }) => [index, embedding]));
      const lists = items.map((_, index) => byIndex.get(index));
      return checkEmbeddings(texts, lists, usage?.prompt_tokens);
    },
  });
}

export const openaiEmbeddings = embeddingsAt("/embeddings");

export const azureEmbeddings: EmbeddingApi = (options, headers) => {
  const { baseUrl, query } = route(options);
  const params = { ...options.params, "api-version": undefined };
  return embeddingsAt(`/embeddings${query}`)({ ...options, baseUrl, params }, headers);
};
