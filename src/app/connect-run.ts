import type { Model } from "../core/models/model";
import type { EmbeddingModel } from "../providers/embeddings/embedding-model";
import { type Connection, connectJudges } from "./connect";
import { connectEmbeddings } from "./embed";
import type { RunPlan } from "./plan";

export interface RunModels {
  /** The judge, then its fallbacks; empty for a run without a judge. */
  models: Model[];
  embeddings?: EmbeddingModel;
}

/** Makes every model of a run ready to be called. It makes no call. */
export async function connectRun(
  { settings }: RunPlan,
  connection: Connection,
): Promise<RunModels> {
  return {
    models: await connectJudges(settings, connection),
    embeddings: settings.embeddings && (await connectEmbeddings(settings.embeddings, connection)),
  };
}
