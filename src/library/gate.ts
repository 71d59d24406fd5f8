import { type GatePlan, planGate } from "../app/gate/plan-gate";
import { connectGate, startGate } from "../app/gate/run-gate";
import { startBaseline } from "../app/gate/set-baseline";
import { connectRun } from "../app/models/connect-run";
import { UserError } from "../core/errors";
import { datasetRequest, type DatasetRequest } from "./dataset-request";
import type { BaselineReport, GateOptions, GateReport } from "./public";
import { checkTeam, withTeamNotices } from "./team-notices";

export async function setBaseline(
  file: string,
  options: GateOptions = {},
): Promise<BaselineReport> {
  const { planned, connection, keeping } = await prepare(file, options);
  const { signal } = options;
  const models = await connectRun(planned.plan, connection);
  const [report, notices] = await withTeamNotices(keeping.workspace, async () => {
    await checkTeam(keeping.workspace);
    return startBaseline(planned, { ...keeping, ...models, signal }).done;
  });
  if (!report.written) signal?.throwIfAborted();
  return { ...report, notes: [...report.notes, ...notices] };
}

export async function gate(file: string, options: GateOptions = {}): Promise<GateReport> {
  const { planned, connection, keeping } = await prepare(file, options);
  const { signal } = options;
  const connected = await connectGate(planned, connection);
  const [report, notices] = await withTeamNotices(keeping.workspace, async () => {
    await checkTeam(keeping.workspace);
    return startGate(connected, { ...keeping, signal }).done;
  });
  signal?.throwIfAborted();
  return { ...report, notices: [...report.notices, ...notices] };
}

async function prepare(
  file: unknown,
  options: GateOptions,
): Promise<DatasetRequest & { planned: GatePlan }> {
  if (typeof file !== "string") {
    throw new UserError("A baseline is kept beside its dataset, so give the path of a file.");
  }
  const asked = await datasetRequest(file, options);
  if (asked.keeping.unstored) {
    throw new UserError("A gate goes by the first verdicts in a store. Leave out store: false.");
  }
  return { ...asked, planned: await planGate(asked.request, asked.place) };
}
