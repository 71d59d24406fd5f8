import { UserError } from "../../core/errors";
import type { BaselineReport } from "../../core/gate/baseline";
import { formatBaseline } from "../../core/gate/baseline-file";
import { makeBaseline } from "../../core/gate/make-baseline";
import { formatCount, plural } from "../../core/runs/wording";
import { type LiveRun, type RunOptions, startRun } from "../run/live-run";
import { prepareToWrite, writeWhole } from "../workspace/write-files";
import { evidenceOf, gatedRun, type GatePlan } from "./plan-gate";

/** A gate draws no fresh verdicts and adds to no run, so that nobody can roll until green. */
export type GateOptions = Pick<RunOptions, "workspace" | "signal" | "onRow"> & {
  cache?: "use" | "off";
};

export interface LiveBaseline {
  run: LiveRun;
  /** The old file stays as it was, unless the report says `written`. */
  done: Promise<BaselineReport>;
}

/** Judges every row, and writes the baseline. The models are from `connectRun(gate.plan, …)`. */
export function startBaseline(
  gate: GatePlan,
  options: GateOptions & Pick<RunOptions, "models" | "embeddings" | "target">,
): LiveBaseline {
  const { plan, rules, datasetRows, baselinePath } = gate;
  if (datasetRows.length - plan.rows.length > rules.allowance(datasetRows.length)) {
    throw new UserError(
      `A baseline needs every row, and this run takes ${formatCount(plan.rows.length)} of ` +
        `${plural(datasetRows.length, "row")}. Set it on the whole dataset; a gate can then take a sample.`,
    );
  }
  prepareToWrite(baselinePath);
  const run = startRun({ ...options, plan });

  async function finish(): Promise<BaselineReport> {
    await run.done;
    const { baseline, report } = makeBaseline(evidenceOf(gate, gatedRun(run.view)));
    if (baseline) await writeWhole(baselinePath, [formatBaseline(baseline)]);
    return report;
  }
  return { run, done: finish() };
}
