import { textSource } from "../../../src/app/datasets/sources";
import { connectEmbeddings } from "../../../src/app/models/connect";
import { planRun } from "../../../src/app/plan/plan";
import { Workspace } from "../../../src/app/workspace/workspace";
import { Budget } from "../../../src/engine/calls/budget";
import { Embedder } from "../../../src/engine/calls/embedder";
import { Cancellation } from "../../../src/engine/cancellation";
import { VectorCache } from "../../../src/store/caches";
import { jsonl, scratchFolder } from "../../harness/scratch";

/** Embeds each list of texts, all at once, as one run with this suite would. */
export async function embedWith(
  spec,
  lists: string[][],
  { suite = {}, key = undefined, workspace = new Workspace(scratchFolder()) } = {},
) {
  const source = textSource("rows.jsonl", jsonl([{ input: "Q", output: "A" }]));
  const { calls } = await planRun({ source, suite });
  const model = await connectEmbeddings(spec, { key: async () => key });
  const cancellation = new Cancellation();
  const budget = new Budget(calls, cancellation, {});
  const cache = new VectorCache(workspace.store);
  const embedder = new Embedder(model, { calls, cancellation, budget }, cache);
  try {
    const results = await Promise.all(lists.map((texts) => embedder.embed(texts)));
    return { results, fault: cancellation.fault };
  } finally {
    embedder.close();
    cache.close();
  }
}
