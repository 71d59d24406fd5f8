import type { RunView } from "../../app/run/run-view";
import { UserError } from "../../core/errors";
import type { DiagnosticKind } from "../../protocol/diagnostics";
import type { Dataset } from "../datasets/dataset";
import { readAsEdited } from "../datasets/locate-files";
import type { Keys } from "../judging/keys";
import { plansFor, requireTrust } from "../judging/prepare";
import { reportStop } from "../judging/ways-on";
import { loadEngine } from "../load-engine";

export interface DiagnosticWish {
  kind: DiagnosticKind;
  rows?: number;
}

/** Plans a diagnostic of the run's variant, with the dataset and the suite as they are now. */
export function offerDiagnostic(
  dataset: Dataset,
  view: RunView,
  { kind, rows }: DiagnosticWish,
  keys: Keys,
): Promise<void> {
  return dataset.diagnostics.offer(kind, async () => {
    requireTrust();
    const { connectRun, editorConnection, planDiagnostic } = await loadEngine();
    const plans = await plansFor(dataset, keys, { readText: readAsEdited });
    const plan = plans.find(({ subject }) => subject?.variant === view.header.subject?.variant);
    if (!plan) throw new UserError("The suite no longer has this run's variant. Press Run first.");
    const models = await connectRun(
      plan,
      editorConnection((need) => keys.get(need)),
    );
    return planDiagnostic(kind, { plan, ...models, workspace: await dataset.storeFor(view) }, rows);
  });
}

export async function startDiagnostic(dataset: Dataset, view: RunView, keys: Keys): Promise<void> {
  const report = await dataset.diagnostics.start();
  if (!report?.error) return;
  const wish = { kind: report.kind, rows: report.planned };
  const again = (): Promise<void> => offerDiagnostic(dataset, view, wish, keys);
  await reportStop({ error: report.error, dataset, header: view.header, again }, keys);
}
