import { UserError } from "../../core/errors";
import type { BaselineReport } from "../../core/gate/baseline";
import { formatBaseline } from "../../core/gate/baseline-file";
import { makeBaseline } from "../../core/gate/make-baseline";
import type { RunView } from "../run/run-view";
import { writeWhole } from "../workspace/write-files";
import { evidenceOf, gatedRun } from "./plan-gate";
import { storedGate, type StoredGateRequest } from "./run-gate";

/** Sets the baseline from a run that has ended, such as merged shards, with no call. */
export async function baselineFromRun(
  view: RunView,
  request: StoredGateRequest,
): Promise<BaselineReport> {
  if (view.header.selection) {
    throw new UserError("A baseline needs every row. Run the shards on the whole dataset.");
  }
  const gate = await storedGate(view, request);
  const { baseline, report } = makeBaseline(evidenceOf(gate, gatedRun(view)));
  if (baseline) await writeWhole(gate.baselinePath, [formatBaseline(baseline)]);
  return report;
}
