import type { Model } from "../../core/models/model";
import type { EmbeddingModel } from "../../providers/embeddings/embedding-model";
import { connectEmbeddings } from "../embed";
import type { RunPlan } from "../plan/plan";
import { type Connection, connectJudges } from "./connect";
import { connectTarget } from "./connect-target";

export interface RunModels {
  /** The judge, then its fallbacks; empty for a run without a judge. */
  models: Model[];
  embeddings?: EmbeddingModel;
  target?: Model;
}

/** Makes every model of a run ready to be called. It makes no call. */
export async function connectRun(
  { settings, calls: { timeoutSeconds }, subject }: Pick<RunPlan, "settings" | "calls" | "subject">,
  given: Connection,
): Promise<RunModels> {
  const keys = new Set<string>();
  const connection: Connection = {
    ...given,
    async key(need, spec) {
      const key = await given.key(need, spec);
      if (key) keys.add(key.trim());
      return key;
    },
  };
  return {
    target: subject && (await connectTarget(subject, { connection, keys, timeoutSeconds })),
    models: await connectJudges(settings, connection),
    embeddings: settings.embeddings && (await connectEmbeddings(settings.embeddings, connection)),
  };
}
