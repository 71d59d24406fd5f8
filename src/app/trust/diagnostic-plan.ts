import type { DatasetEntry, RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { EXAMPLE_MODEL } from "../../core/models/example-models";
import { type HistoryLine, isSameLine } from "../../core/runs/line";
import type { Models } from "../../engine/session";
import { connectModels } from "../models/connect-models";
import type { Plans, RunPlan } from "../plan/plan";
import { readPlanned } from "../plan/planned-rows";
import { lineOfPlan } from "../run/header";
import { type DatasetRequest, planRequest } from "../run/task";
import type { Workspace } from "../workspace/workspace";

export interface DiagnosticRequest extends DatasetRequest {
  workspace: Workspace;
  cache?: "use" | "off";
  /** Whose outputs the judge is tested on. Default: the first variant's, or the most labelled one's. */
  line?: HistoryLine;
  /** Told which variant was taken, where there are several and `line` names none. */
  onVariant?: (plan: RunPlan) => void;
  /** How many of the planned rows to draw. */
  sample?: number;
}

export interface DiagnosticPlan {
  run: RunPlan;
  /** The rows that were drawn, in the order in which they are taken. */
  entries: DatasetEntry[];
}

export interface ConnectedDiagnostic {
  plan: RunPlan;
  entries: DatasetEntry[];
  models: Models;
}

/** The plan of the variant that the request names, else of the one `choose` takes, else of the first. */
export async function planOfLine(
  request: DiagnosticRequest,
  choose?: (plans: Plans, workspace: Workspace) => Promise<RunPlan>,
): Promise<RunPlan> {
  const plans = await planRequest(request);
  const { line, workspace } = request;
  if (!line && plans.length > 1) {
    const chosen = (await choose?.(plans, workspace)) ?? plans[0];
    request.onVariant?.(chosen);
    return chosen;
  }
  const plan = line ? plans.find((one) => isSameLine(lineOfPlan(one, workspace), line)) : plans[0];
  if (!plan)
    throw new UserError("The suite no longer has this run's prompt or target. Press Run first.");
  return plan;
}

/** Reads the rows that `draw` gives. Throws a `UserError` if there is no judge to test. */
export async function connectDiagnostic(
  request: DiagnosticRequest,
  draw: (plan: RunPlan) => RowPlace[],
): Promise<ConnectedDiagnostic> {
  const plan = await planOfLine(request);
  const [member] = plan.settings.jury ?? [];
  if (member) {
    throw new UserError(
      `This tests one judge, and the suite has a jury. Test a member with the command, as in --judge ${member.model}.`,
    );
  }
  const {
    judges: [judge],
    target,
    simulator,
    code,
  } = await connectModels(plan, request.connection);
  if (!judge) {
    throw new UserError(
      `${plan.source.name} is scored without a judge, so there is none to test. Name one, as in judge: ${EXAMPLE_MODEL}.`,
    );
  }
  const rows = draw(plan);
  const entries = await readPlanned(plan, rows);
  if (entries.length < rows.length) {
    throw new UserError(`${plan.source.name} changed while it was read. Try again.`);
  }
  // A fallback's verdicts would say nothing of the judge.
  return { plan, entries, models: { judges: [judge], target, simulator, code } };
}
