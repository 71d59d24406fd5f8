import { UserError } from "../../core/errors";
import { membersOf } from "../../core/jury/members";
import type { RowError } from "../../core/runs/verdict";
import {
  type Candidate,
  type JudgeEntry,
  named,
  resolveCandidates,
} from "../../core/trust/judges/candidates";
import { requirePrices } from "../../engine/calls/budget";
import type { Connection } from "../models/connect";
import type { RunPlan } from "../plan/plan";
import type { ConnectedPlan } from "../run/session";
import { type DiagnosticRequest, planOfLine } from "./diagnostic-plan";
import { connectLabelJudge } from "./judge-labelled";
import { type LabelledRows, labelledRows, mostLabelled } from "./labelled-rows";

export interface JudgesRequest extends Omit<DiagnosticRequest, "sample"> {
  /** Default: the suite's judge, or the members of its jury. */
  judges?: readonly JudgeEntry[];
}

export interface JudgesPlan extends LabelledRows {
  run: RunPlan;
  candidates: Candidate[];
}

/** It is ready to be called, or has the reason why not. */
export interface Entrant extends Candidate {
  connected?: ConnectedPlan;
  fault?: RowError;
}

export async function planJudges(request: JudgesRequest): Promise<JudgesPlan> {
  const { judges = [], overrides } = request;
  const given = resolveCandidates(judges, request);
  // A suite that names no judge gets its criteria only once there is one.
  const run = await planOfLine(
    judges[0] ? { ...request, overrides: { ...overrides, judge: judges[0] } } : request,
    mostLabelled,
  );
  if (run.settings.classify) {
    throw new UserError(
      `${run.source.name} is scored against its classes, with no judge, so there are no judges to compare.`,
    );
  }
  const { rows, notices } = await labelledRows(run, request.workspace);
  if (rows.length === 0) {
    const cure = run.subject
      ? "Run it, and label some of its outputs in the editor's Judge tab or with judgelens label."
      : "Label some rows in the editor's Judge tab or with judgelens label, or give the rows a label field.";
    throw new UserError(
      [`${run.source.name} has no labels to compare judges on.`, ...notices, cure].join(" "),
    );
  }
  return {
    run,
    rows,
    notices,
    candidates: given.length > 0 ? given : named(membersOf(run.settings)),
  };
}

/** One judge's missing key is no reason to lose the others. It throws only if none can start. */
export async function connectCandidates(
  { run, candidates }: JudgesPlan,
  connection: Connection,
): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  const refusals: UserError[] = [];
  // One at a time, as each may ask the user for a key.
  for (const candidate of candidates) {
    try {
      const settings = {
        ...run.settings,
        judge: candidate.spec,
        jury: undefined,
        juryWeights: undefined,
      };
      const connected = await connectLabelJudge(run, connection, settings);
      requirePrices(run.calls, connected.models.judges);
      entrants.push({ ...candidate, connected });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refusals.push(error);
      entrants.push({ ...candidate, fault: { code: "not-started", message: error.message } });
    }
  }
  const [first] = refusals;
  if (!first || refusals.length < candidates.length) return entrants;
  first.message = [...new Set(refusals.map(({ message }) => message))].join("\n");
  throw first;
}
