import type { RunView } from "../../app";
import { formatCount, plural } from "../../core/runs/wording";
import type { AuditReport } from "../../core/trust/diagnostics/audit";
import type { ConsistencyReport } from "../../core/trust/diagnostics/consistency";
import type { DiagnosticKind } from "../../protocol/diagnostics";
import type { Dataset } from "../datasets/dataset";
import type { Keys } from "../judging/keys";
import { loadEngine } from "../load-engine";
import { basisOfPlan, offerTask } from "../tasks/offer-task";

interface DiagnosticWish {
  kind: DiagnosticKind;
  rows?: number;
}

/** Offers an audit or a consistency check of the run's prompt and target. */
export async function offerDiagnostic(
  dataset: Dataset,
  view: RunView,
  { kind, rows }: DiagnosticWish,
  keys: Keys,
): Promise<void> {
  const { AUDIT_ROWS, DEFAULT_REPEATS } = await loadEngine();
  await offerTask(dataset, view, keys, {
    kind,
    prepare: async (request, { prepare }) =>
      prepare({ ...request, kind, line: view.header, sample: rows ?? AUDIT_ROWS }),
    describe({ entries, run }) {
      const [drawn, available] = [entries.length, run.rows.length];
      const which = `${formatCount(drawn)} of ${plural(available, "row")}`;
      const work =
        kind === "audit" ? `Probing ${which}` : `Judging ${which} ${DEFAULT_REPEATS} times`;
      return { work, basis: basisOfPlan(run), rows: drawn, available };
    },
    finish(report: AuditReport | ConsistencyReport) {
      if (report.kind === "audit") dataset.diagnostics.audit = report;
      else dataset.diagnostics.consistency = report;
      return report.error;
    },
  });
}
