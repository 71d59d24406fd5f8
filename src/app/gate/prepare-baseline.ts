import { UserError } from "../../core/errors";
import type { BaselineReport } from "../../core/gate/baseline";
import { formatCount, plural } from "../../core/runs/wording";
import { connectModels } from "../models/connect-models";
import { estimateRun } from "../run/estimate";
import { execute } from "../run/execution";
import type { Task } from "../run/task";
import { prepareToWrite } from "../workspace/write-files";
import { type GatePlan, writeBaseline } from "./plan-gate";
import { type GateRequest, type GateResult, planGateRequest } from "./prepare-gate";

/** Judges every row, and writes the baseline. The old file stays unless the report says `written`. */
export async function prepareBaseline(
  request: GateRequest,
): Promise<Task<GatePlan, GateResult<BaselineReport>>> {
  const gate = await planGateRequest(request);
  const { run: plan, rules, datasetRows, baselinePath } = gate;
  const run = { plan, models: await connectModels(plan, request.connection) };
  if (datasetRows.length - plan.rows.length > rules.allowance(datasetRows.length)) {
    throw new UserError(
      `A baseline needs every row, and this run takes ${formatCount(plan.rows.length)} of ` +
        `${plural(datasetRows.length, "row")}. Set it on the whole dataset; a gate can then take a sample.`,
    );
  }
  return {
    plan: gate,
    estimate: () => estimateRun(run, request),
    async start(options) {
      prepareToWrite(baselinePath);
      const ended = await execute(request, options, (execution) => execution.run(run));
      return { ...ended, report: await writeBaseline(gate, ended.view) };
    },
  };
}
