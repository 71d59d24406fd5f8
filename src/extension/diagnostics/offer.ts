import type { Plans, RunView } from "../../app";
import { UserError } from "../../core/errors";
import { formatCount, plural } from "../../core/runs/wording";
import { describeEstimate } from "../../core/spending/estimate";
import type { DiagnosticKind } from "../../protocol/diagnostics";
import type { Dataset } from "../datasets/dataset";
import { readAsEdited } from "../datasets/locate-files";
import type { Keys } from "../judging/keys";
import { prepareTask } from "../judging/prepare";
import { reportStop } from "../judging/ways-on";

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
  const variant = view.header.subject?.variant;
  function onPlan(plans: Plans): void {
    if (plans.some(({ subject }) => subject?.variant === variant)) return;
    throw new UserError("The suite no longer has this run's variant. Press Run first.");
  }

  return dataset.diagnostics.offer(kind, () =>
    prepareTask(
      dataset,
      keys,
      { readText: readAsEdited, beside: view, onPlan },
      async (request, engine) => {
        const task = await engine.prepare({
          ...request,
          kind,
          variant,
          sample: rows ?? engine.AUDIT_ROWS,
        });
        const { run, entries } = task.plan;
        const which = `${formatCount(entries.length)} of ${plural(run.rows.length, "row")}`;
        const work =
          kind === "audit"
            ? `Probing ${which}`
            : `Judging ${which} ${engine.DEFAULT_REPEATS} times`;
        const estimate = await task.estimate();
        const cost = estimate ? `takes ${describeEstimate(estimate)}` : "makes no paid call";
        return {
          task,
          terms: { rows: entries.length, available: run.rows.length, offer: `${work} ${cost}.` },
        };
      },
    ),
  );
}

export async function startDiagnostic(dataset: Dataset, view: RunView, keys: Keys): Promise<void> {
  const report = await dataset.diagnostics.start();
  if (!report?.error) return;
  const wish = { kind: report.kind, rows: report.planned };
  const again = (): Promise<void> => offerDiagnostic(dataset, view, wish, keys);
  await reportStop({ error: report.error, dataset, header: view.header, again }, keys);
}
