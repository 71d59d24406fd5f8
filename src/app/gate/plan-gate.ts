import { basename } from "node:path";
import type { DatasetSource, RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { type Baseline, formatBaseline, parseBaseline } from "../../core/gate/baseline-file";
import type { Evidence, GatedRun } from "../../core/gate/evidence";
import { makeBaseline } from "../../core/gate/make-baseline";
import type { BaselineReport } from "../../core/gate/report";
import { type GateRules, resolveRules } from "../../core/gate/rules";
import { entriesOf } from "../datasets/inspect-dataset";
import { type PlanRequest, planRuns, type RunPlan } from "../plan/plan";
import { readIfThere, SUITE_ENDING, suitePathFor } from "../plan/suite-files";
import type { SuitePlace } from "../plan/variants";
import type { RunView } from "../run/run-view";
import { writeWhole } from "../workspace/write-files";

/** What a run is held to. */
export interface GateTerms {
  rules: GateRules;
  baselinePath: string;
  datasetRows: Evidence["datasetRows"];
  judgeNamed: boolean;
}

/** What a gate and a baseline both start from. */
export interface GatePlan extends GateTerms {
  run: RunPlan;
}

/** `NAME.baseline.json`, beside the suite if there is one, as a dataset may have several. */
export function baselinePathFor(datasetPath: string, suitePath?: string): string {
  return (suitePath ?? suitePathFor(datasetPath)).replace(SUITE_ENDING, ".baseline.json");
}

/** Undefined if there is none. Throws a `UserError` for one that is damaged. */
export async function readBaseline(path: string): Promise<Baseline | undefined> {
  const text = await readIfThere(path);
  return text === undefined ? undefined : parseBaseline(text, basename(path));
}

/** Without this, deleting the baseline leaves a gate that passes on its checks and floors. */
export async function requireBaseline(path: string): Promise<void> {
  if (await readBaseline(path)) return;
  throw new UserError(
    `There is no ${basename(path)}, which --require-baseline needs. ` +
      "Restore it from git, or write it with judgelens baseline.",
  );
}

/**
 * Like `planRuns`, it calls nothing and writes nothing. Give a `defaultJudge` only if the user chose
 * it: `offline` passes a gate only when named. `overrides.gate` wins over the suite's, key by key.
 */
export async function planGate(request: PlanRequest, place: SuitePlace): Promise<GatePlan> {
  const { source, suite, overrides } = request;
  if (source.path === undefined) {
    throw new UserError(`Save ${source.name} first: its baseline is kept beside it.`);
  }
  const [plan, ...others] = await planRuns(request, place);
  if (others.length > 0) {
    throw new UserError(
      "A gate guards one prompt and target, and the suite has several. " +
        "Choose one with --prompt and --target, or give each a suite of its own.",
    );
  }
  return {
    run: plan,
    rules: resolveRules({ ...suite?.gate, ...overrides?.gate }, plan.settings),
    baselinePath: baselinePathFor(source.path, place.suitePath),
    datasetRows: plan.selection ? await listRows(plan.source) : plan.rows,
    judgeNamed: plan.judgeNamed,
  };
}

export async function listRows(source: DatasetSource): Promise<RowPlace[]> {
  const rows: RowPlace[] = [];
  for await (const { id, hash, inputHash, line, endLine } of entriesOf(source)) {
    rows.push({ id, hash, inputHash, line, endLine });
  }
  return rows;
}

export function gatedRun(view: RunView): GatedRun {
  const { header, state, error } = view.overview();
  return { header, state, error, rows: view.rows() };
}

export function evidenceOf(
  { rules, datasetRows, judgeNamed, baselinePath }: GateTerms,
  run: GatedRun,
  baseline?: Baseline,
): Evidence {
  return { rules, run, datasetRows, judgeNamed, baseline, baselineFile: basename(baselinePath) };
}

export function requireShardable({ rules }: GatePlan): void {
  if (!rules.tournament) return;
  throw new UserError(
    "A gate with a tournament cannot be sharded, as merging makes no call. " +
      "Run it whole, or remove gate.tournament.",
  );
}

export async function writeBaseline(gate: GateTerms, view: RunView): Promise<BaselineReport> {
  const { baseline, report } = makeBaseline(evidenceOf(gate, gatedRun(view)));
  if (baseline) await writeWhole(gate.baselinePath, [formatBaseline(baseline)]);
  return report;
}
