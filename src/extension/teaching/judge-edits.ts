import { judgeEditView } from "../../core/view-models/judge-edit";
import type { ShownJudgeEdit } from "../../protocol/teaching";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import type { Save } from "../judging/job";
import type { Keys } from "../judging/keys";
import { prepareTask } from "../judging/prepare";
import { type Again, reportStop } from "../judging/ways-on";

/** Tests the judge on the labels, after one of its files was saved. It opens nothing. */
export async function testJudgeEdit(
  dataset: Dataset,
  { file, mostCalls }: Save,
  { keys, signal, again }: { keys: Keys; signal: AbortSignal; again: Again },
): Promise<void> {
  const reading = { again, beside: dataset.history.shown };
  const { task, workspace } = await prepareTask(
    dataset,
    keys,
    reading,
    async (request, engine) => ({
      task: await engine.prepare({ ...request, kind: "judge-edit", mostCalls }),
      workspace: request.workspace,
    }),
  );
  await dataset.reread();
  const basis = dataset.basis();
  const report = await task.start({ signal, onEvent: (event) => dataset.follow(event, workspace) });
  await dataset.judgeEdit.set({ file: nameOf(file), report }, basis);
  const { error } = report;
  if (error) await reportStop({ error, dataset, header: task.plan, again }, keys);
}

export function shownJudgeEdit(dataset: Dataset): ShownJudgeEdit | undefined {
  const found = dataset.judgeEdit.get();
  if (!found) return undefined;
  const { file, report } = found.value;
  return { ...judgeEditView(report), file, stale: found.stale };
}
