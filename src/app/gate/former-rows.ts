import { hasEveryRow } from "../../core/compare/match-runs";
import type { Evidence } from "../../core/gate/evidence";
import { deletedRows } from "../../core/gate/losses";
import type { RunHeader } from "../../core/runs/run";
import type { RowSummary } from "../../core/runs/view";
import { inTimeSlices } from "../../engine/time-slices";
import { storedHeaders } from "../../store/stored-headers";
import { openLocalRun } from "../history/stored-runs";
import type { Workspace } from "../workspace/workspace";

/** How many earlier versions of the dataset are opened. */
const MOST_VERSIONS = 20;

/** A baseline holds no text and no line, so the history says what its deleted rows were. */
export async function findFormerRows(
  workspace: Workspace,
  { dataset, datasetFingerprint }: RunHeader,
  evidence: Evidence,
): Promise<Map<string, RowSummary>> {
  const wanted = new Set(deletedRows(evidence).map(({ hash }) => hash));
  const found = new Map<string, RowSummary>();
  if (wanted.size === 0) return found;
  const seen = new Set([datasetFingerprint]);
  for await (const header of inTimeSlices(storedHeaders(workspace.store))) {
    if (header.dataset !== dataset || seen.has(header.datasetFingerprint)) continue;
    const view = await openLocalRun(workspace, header.runId).catch(() => undefined);
    const rows = view?.rows() ?? [];
    for (const row of rows) if (wanted.delete(row.hash)) found.set(row.hash, row);
    if (hasEveryRow({ header, rows })) seen.add(header.datasetFingerprint);
    if (wanted.size === 0 || seen.size > MOST_VERSIONS) break;
  }
  return found;
}
