import { basename } from "node:path";
import type { DatasetSource } from "../../core/datasets/row";
import { datasetFingerprint } from "../../core/datasets/survey";
import { UserError } from "../../core/errors";
import type { Baseline } from "../../core/gate/baseline";
import { decideGate, needsTournament, nothingToCheck, rowsToJudge } from "../../core/gate/decide";
import type { GateReport, StageName } from "../../core/gate/report";
import { resolveRules } from "../../core/gate/rules";
import { MODES } from "../../core/modes/modes";
import type { Suite } from "../../core/suite/schema";
import { SharedBudget } from "../../engine/calls/budget";
import type { Connection } from "../models/connect";
import { connectRun, type RunModels } from "../models/connect-run";
import { plannedEntries, type RunPlan } from "../plan/plan";
import { type Estimate, estimateRun, sumOfEstimates } from "../run/estimate";
import { type LiveRun, startRun } from "../run/live-run";
import type { RunView } from "../run/run-view";
import type { Workspace } from "../workspace/workspace";
import { type Champion, connectChampion } from "./champion";
import {
  baselinePathFor,
  evidenceOf,
  gatedRun,
  type GatePlan,
  listRows,
  readBaseline,
} from "./plan-gate";
import type { GateOptions } from "./set-baseline";
import { estimateTournament, startTournament } from "./tournament";

export interface Gate extends GatePlan {
  models: RunModels;
  baseline: Baseline | undefined;
  champion: Champion | undefined;
}

export interface GateProgress {
  /** `checks` covers the outputs and metrics too, which come row by row with the checks. */
  stage: Exclude<StageName, "metrics">;
  done: number;
  rows: number;
}

export interface LiveGate {
  /** The gate's run. It is partial if the judge was not needed for every row. */
  run: LiveRun;
  progress(): GateProgress;
  done: Promise<GateReport>;
}

/** Reads the baseline and readies every model. It makes no call. */
export async function connectGate(gate: GatePlan, connection: Connection): Promise<Gate> {
  const { plan, rules, baselinePath } = gate;
  const baseline = await readBaseline(baselinePath);
  const hasFloors = [...rules.metrics, ...rules.judge].some(({ floor }) => floor !== null);
  if (!baseline && !hasFloors && !rules.tournament && !(await hasChecks(plan))) {
    throw nothingToCheck(basename(baselinePath));
  }
  const models = await connectRun(plan, connection);
  return { ...gate, baseline, models, champion: await connectChampion(gate, connection) };
}

async function hasChecks(plan: RunPlan): Promise<boolean> {
  const { settings } = plan;
  if (settings.checks?.length || MODES[settings.mode].prepare(settings).checks) return true;
  for await (const entry of plannedEntries(plan)) {
    if (entry.kind === "row" && entry.content.checks?.length) return true;
  }
  return false;
}

/** The most that it can cost, if no stage fails. Without a workspace, nothing counts as cached. */
export async function estimateGate(
  gate: Gate,
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  const { plan, models, rules, baseline, champion } = gate;
  const asksJudge = baseline ?? rules.judge.some(({ floor }) => floor !== null);
  const judges = asksJudge ? models.models : [];
  const parts = [
    await estimateRun(plan, { ...models, models: judges }, workspace),
    champion && (await estimateTournament(gate, champion, workspace)),
  ].filter((part) => part !== undefined);
  return parts.length > 0 ? sumOfEstimates(parts) : undefined;
}

/** Takes the stages in turn, under one budget. No judge is asked once a stage has failed. */
export function startGate(gate: Gate, options: GateOptions): LiveGate {
  const { plan, models, baseline, champion } = gate;
  const tab = new SharedBudget();
  let progress: GateProgress = { stage: "checks", done: 0, rows: plan.rows.length };
  const advance = (): void => {
    progress = { ...progress, done: Math.min(progress.done + 1, progress.rows) };
  };

  const run = startRun({
    ...options,
    ...models,
    plan,
    tab,
    screening: {
      onRow: advance,
      choose(rows, header) {
        const ids = rowsToJudge(evidenceOf(gate, { header, state: "running", rows }, baseline));
        const due = rows.filter(({ id, status }) => status === "skipped" && ids.has(id)).length;
        if (due > 0) progress = { stage: "judge", done: 0, rows: due };
        return ids;
      },
    },
    onRow(record) {
      if (progress.stage === "judge") advance();
      options.onRow?.(record);
    },
  });

  async function finish(): Promise<GateReport> {
    await run.done;
    const evidence = evidenceOf(gate, gatedRun(run.view), baseline);
    if (!champion || !needsTournament(evidence)) return decideGate(evidence);
    progress = { stage: "tournament", done: 0, rows: plan.rows.length };
    const played = { ...options, tab, onRow: advance };
    return decideGate({
      ...evidence,
      tournament: await startTournament(gate, champion, run.view, played),
    });
  }
  return { run, progress: () => progress, done: finish() };
}

export interface StoredGateRequest {
  /** The run's dataset, as it was when the run was made. */
  source: DatasetSource & { path: string };
  suite?: Suite;
  suitePath?: string;
  /** Whether the user chose the judge other than in the suite. It matters only for `offline`. */
  judgeNamed?: boolean;
}

/** Gates a run that has ended, such as merged shards, with no call. A tournament cannot pass so. */
export async function gateStoredRun(
  view: RunView,
  request: StoredGateRequest,
): Promise<GateReport> {
  const gate = await storedGate(view, request);
  return decideGate(evidenceOf(gate, gatedRun(view), await readBaseline(gate.baselinePath)));
}

/** The rules for a run that has ended. Throws a `UserError` if it cannot stand for the dataset. */
export async function storedGate(
  view: RunView,
  request: StoredGateRequest,
): Promise<Omit<GatePlan, "plan" | "request" | "place">> {
  const { source, suite, suitePath, judgeNamed = false } = request;
  const { header, rejudged } = view.overview();
  if (rejudged > 0) {
    throw new UserError("A gate goes by first verdicts, and this run has re-judges. Run the gate.");
  }
  const datasetRows = await listRows({ ...source, fields: suite?.fields });
  if (datasetFingerprint(datasetRows) !== header.datasetFingerprint) {
    throw new UserError(`${source.name} has changed since this run. Run the gate again.`);
  }
  return {
    rules: resolveRules(suite?.gate, header.settings),
    baselinePath: baselinePathFor(source.path, suitePath),
    datasetRows,
    judgeNamed: judgeNamed || suite?.judge !== undefined,
  };
}
