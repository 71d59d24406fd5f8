import * as z from "zod";
import { postJson } from "../http";
import { regroup, ungroup } from "../http-model";
import { checkEmbeddings, type EmbeddingApi } from "./embedding-model";

const answerSchema = z.object({
  embeddings: z.array(z.array(z.number())),
  prompt_eval_count: z.number().optional().catch(undefined),
});

/** Ollama sets no limit, but a batch must be done within the timeout on a laptop. */
const BATCH_LIMIT = { texts: 32, bytes: 32_000 };

const TOP_LEVEL_FIELDS = ["dimensions", "keep_alive"];

export const ollamaEmbeddings: EmbeddingApi = (options, headers) => ({
  batchLimit: BATCH_LIMIT,
  async embed(texts, signal) {
    const settings = regroup(ungroup(options.params, "options"), "options", TOP_LEVEL_FIELDS);
    // Left alone, Ollama embeds only the start of a long text, and does not say so.
    const body = { ...settings, model: options.model, input: texts, truncate: false };
    const answer = await postJson(options, { path: "/api/embed", headers, body, signal });
    const { data } = answerSchema.safeParse(answer);
    return checkEmbeddings(texts, data?.embeddings ?? [], data?.prompt_eval_count);
  },
});
