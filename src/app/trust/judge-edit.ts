// Tests an edit of the judge's files on the labelled rows. It makes no run, and calls no target.
import { isDeepStrictEqual } from "node:util";
import { inputText } from "../../core/datasets/row";
import { seededOrder } from "../../core/datasets/subset";
import { isSameLine } from "../../core/runs/line";
import type { RowError } from "../../core/runs/verdict";
import { tighter } from "../../core/spending/amounts";
import { stoppedAt } from "../../core/spending/budget-stop";
import { sumOfEstimates } from "../../core/spending/estimate";
import type { JudgingSettings } from "../../core/suite/settings";
import { excerpt } from "../../core/text";
import { agreementChange } from "../../core/trust/calibration/agreement-change";
import type { JudgeEditReport, MovedLabel } from "../../core/trust/calibration/judge-edit";
import { classOf } from "../../core/trust/calibration/row-labels";
import { storedHeaders } from "../../store/stored-headers";
import { fingerprintOf, type Plans, type RunPlan } from "../plan/plan";
import { execute } from "../run/execution";
import { lineOfPlan } from "../run/header";
import type { ConnectedPlan } from "../run/session";
import { type DatasetRequest, planRequest, type Task } from "../run/task";
import type { Workspace } from "../workspace/workspace";
import {
  connectLabelJudge,
  estimateLabelled,
  type JudgedLabel,
  judgeLabelled,
} from "./judge-labelled";
import { type LabelledOutput, labelledRows } from "./labelled-rows";

const PREVIEW_LENGTH = 120;

interface JudgeEditRequest extends DatasetRequest {
  workspace: Workspace;
  /** For both judges together. */
  mostCalls: number;
}

type TestLabel = LabelledOutput & { variant?: string };

interface Trial {
  row: TestLabel;
  before: JudgedLabel | undefined;
  after: JudgedLabel;
}

/** The judge as its files now have it is held against the judge of the last run. */
export async function prepareJudgeEdit(
  request: JudgeEditRequest,
): Promise<Task<RunPlan, JudgeEditReport>> {
  const { workspace, connection, mostCalls } = request;
  const plans = await planRequest(request);
  const [first] = plans;
  const budget = tighter(first.calls.budget, { calls: mostCalls });
  const plan = { ...first, calls: { ...first.calls, budget } };
  const { rows, notices } = await testLabels(plans, workspace);
  const former = formerSettings(plans, workspace);
  const isSame = former && fingerprintOf(former) === plan.fingerprint;
  const base = (isSame && "same") || (former ? "run" : "none");

  // Without labels nothing is called, so no key is asked for.
  const wanted = rows.length === 0 ? [] : [plan.settings, ...(former && !isSame ? [former] : [])];
  const connected: ConnectedPlan[] = [];
  for (const settings of wanted)
    connected.push(await connectLabelJudge(plan, connection, settings));

  return {
    plan,
    estimate: async () =>
      sumOfEstimates(
        await Promise.all(connected.map((judge) => estimateLabelled(judge, request, rows))),
      ),
    start: (options) =>
      execute(request, options, async (execution) => {
        const sessions = connected.map((judge) => execution.openSession(judge));
        execution.progress.begin("judge", rows.length);
        // Side by side, so that a spent budget leaves both with the same rows.
        const [after = [], before] = await Promise.all(
          sessions.map((session, index) =>
            judgeLabelled(session, rows, index === 0 ? execution.progress : undefined),
          ),
        );
        const trials = after
          .map((now, at) => ({ row: now.row, after: now, before: before?.[at] }))
          .filter((trial) => ![trial.before, trial.after].some(isSkipped));
        const untried = rows.length - trials.length;
        const fault = sessions.find(({ cancellation }) => cancellation.fault)?.cancellation.fault;
        const isLimited = fault && stoppedAt(fault, "budget", { calls: mostCalls });
        const error = isLimited ? undefined : fault;
        return {
          labels: rows.length,
          untried,
          base,
          ...compare(trials, base === "run"),
          state: stateOf(untried, fault, error),
          error: error ?? whyNoVerdict(trials) ?? null,
          notices: [...new Set([...notices, ...sessions.flatMap((one) => one.notices())])],
        };
      }),
  };
}

/** Those of every variant, in a fixed random order, so that any first part of them is a sample. */
async function testLabels(
  plans: Plans,
  workspace: Workspace,
): Promise<{ rows: TestLabel[]; notices: string[] }> {
  const found = new Map<string, TestLabel>();
  const notices: string[] = [];
  for (const plan of plans) {
    // To each variant, the labels of the others look stale.
    const labelled = await labelledRows(plan, workspace, { countsStale: plans.length === 1 });
    const variant = plans.length > 1 ? plan.subject?.variant : undefined;
    for (const row of labelled.rows) {
      const key = `${row.id} ${row.output}`;
      if (!found.has(key)) found.set(key, { ...row, variant });
    }
    notices.push(...labelled.notices);
  }
  return { rows: seededOrder([...found.values()], 0), notices };
}

/** Those of the last run with this model and mode, with today's checks, code and jury, which no file holds. */
function formerSettings(plans: Plans, workspace: Workspace): JudgingSettings | undefined {
  const lines = plans.map((plan) => lineOfPlan(plan, workspace));
  const { judge, mode, checks, custom, jury, juryWeights } = plans[0].settings;
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
  for (const header of storedHeaders(workspace.store)) {
    const { settings } = header;
    if (header.selection || !lines.some((line) => isSameLine(header, line))) continue;
    if (settings.mode === mode && isDeepStrictEqual(plain(settings.judge), plain(judge)))
      return { ...settings, checks, custom, jury, juryWeights };
  }
  return undefined;
}

function isSkipped(judged: JudgedLabel | undefined): boolean {
  return judged?.outcome.status === "skipped";
}

function compare(
  trials: Trial[],
  hasBase: boolean,
): Pick<JudgeEditReport, "judged" | "agrees" | "change" | "moved"> {
  const asked = trials.filter(({ before, after }) =>
    [before ?? after, after].some(({ outcome }) => outcome.status !== "not-applicable"),
  );
  const pairs = asked.map(({ row, before, after }) => ({
    before: before?.agrees,
    after: after.agrees,
    group: inputText(row.content),
  }));
  const isRight = ({ label, after }: MovedLabel): number => Number(label === after);
  return {
    judged: pairs.filter(({ after }) => after !== undefined).length,
    agrees: pairs.filter(({ after }) => after).length,
    change: hasBase ? agreementChange(pairs) : null,
    moved: asked
      .flatMap(moveOf)
      .sort((one, other) => isRight(one) - isRight(other) || one.line - other.line),
  };
}

function moveOf(trial: Trial): MovedLabel[] {
  const [before, after] = [trial.before?.verdict, trial.after.verdict];
  if (!before || !after || before === after) return [];
  const { id, line, content, label, variant } = trial.row;
  const preview = excerpt(inputText(content), PREVIEW_LENGTH);
  return [{ id, line, preview, variant, label: classOf(label), before, after }];
}

function stateOf(untried: number, fault?: RowError, error?: RowError): JudgeEditReport["state"] {
  if (error) return "stopped";
  if (untried === 0) return "complete";
  return fault ? "limited" : "cancelled";
}

function whyNoVerdict(trials: Trial[]): RowError | undefined {
  const outcomes = trials.map(({ after }) => after.outcome);
  if (outcomes.some(({ status }) => status === "scored")) return undefined;
  return outcomes.find((outcome) => outcome.status === "error")?.error;
}
