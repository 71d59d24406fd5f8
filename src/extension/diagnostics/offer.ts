import type { RunView } from "../../app";
import { formatCount, plural } from "../../core/runs/wording";
import { describeEstimate } from "../../core/spending/estimate";
import type { DiagnosticKind } from "../../protocol/diagnostics";
import type { Dataset } from "../datasets/dataset";
import { readAsEdited } from "../datasets/locate-files";
import type { Keys } from "../judging/keys";
import { prepareTask } from "../judging/prepare";
import { reportStop } from "../judging/ways-on";
import { loadEngine } from "../load-engine";

interface DiagnosticWish {
  kind: DiagnosticKind;
  rows?: number;
}

/** Plans a diagnostic of the run's prompt and target, with the dataset and the suite as they are now. */
export function offerDiagnostic(
  dataset: Dataset,
  view: RunView,
  { kind, rows }: DiagnosticWish,
  keys: Keys,
): Promise<void> {
  return dataset.diagnostics.offer(kind, async () => {
    const { AUDIT_ROWS, DEFAULT_REPEATS } = await loadEngine();
    const again = (): Promise<void> => offerDiagnostic(dataset, view, { kind, rows }, keys);
    const reading = { readText: readAsEdited, beside: view, again };
    const task = await prepareTask(dataset, keys, reading, async (request, { prepare }) =>
      prepare({ ...request, kind, line: view.header, sample: rows ?? AUDIT_ROWS }),
    );
    const [drawn, available] = [task.plan.entries.length, task.plan.run.rows.length];
    const which = `${formatCount(drawn)} of ${plural(available, "row")}`;
    const work =
      kind === "audit" ? `Probing ${which}` : `Judging ${which} ${DEFAULT_REPEATS} times`;
    const estimate = await task.estimate();
    const cost = estimate ? `takes up to ${describeEstimate(estimate)}` : "makes no paid call";
    const { fingerprint, datasetFingerprint, requestsFingerprint, subject } = task.plan.run;
    const basis = [
      fingerprint,
      datasetFingerprint,
      requestsFingerprint,
      subject?.fingerprint,
    ].join();
    return { task, basis, terms: { rows: drawn, available, offer: `${work} ${cost}.` } };
  });
}

export async function startDiagnostic(dataset: Dataset, view: RunView, keys: Keys): Promise<void> {
  const report = await dataset.diagnostics.start();
  if (!report?.error) return;
  const wish = { kind: report.kind, rows: report.planned };
  const again = (): Promise<void> => offerDiagnostic(dataset, view, wish, keys);
  await reportStop({ error: report.error, dataset, header: view.header, again }, keys);
}
