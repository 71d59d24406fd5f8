import { textSource } from "../../../src/app/datasets/sources";
import { connectEmbeddings, Embedder } from "../../../src/app/embed";
import { planRun } from "../../../src/app/plan/plan";
import { openRunContext } from "../../../src/app/run/session";
import { Workspace } from "../../../src/app/workspace/workspace";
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
  const context = openRunContext(calls, { workspace });
  const embedder = new Embedder(model, context, workspace);
  try {
    const results = await Promise.all(lists.map((texts) => embedder.embed(texts)));
    return { results, fault: context.cancellation.fault };
  } finally {
    embedder.close();
    context.close();
  }
}
