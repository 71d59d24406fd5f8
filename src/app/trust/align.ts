// Teaches the judge from the author's labels. It writes no journal, and no file of the author's.
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import type { RowError } from "../../core/runs/verdict";
import { type Estimate, sumOfEstimates } from "../../core/spending/estimate";
import {
  ALIGNMENT_FORMAT,
  type AlignmentReport,
  type Shortfall,
} from "../../core/trust/alignment/report";
import { FEWEST_LABELS } from "../../core/trust/alignment/split";
import { DryRun } from "../../engine/calls/dry-run";
import type { Session } from "../../engine/session";
import { dryRun } from "../run/estimate";
import { execute, type Execution } from "../run/execution";
import { openSession } from "../run/session";
import type { Task } from "../run/task";
import {
  type AlignPlan,
  type AlignRequest,
  connectAlignment,
  type ConnectedAlignment,
  rowsOf,
} from "./align-plan";
import { proposalOf, teachingNotices } from "./align-proposal";
import { teach } from "./align-steps";
import { type JudgedLabel, judgeLabelled, withSettings } from "./judge-labelled";

type Outcome = Omit<AlignmentReport, keyof AlignPlan | "format" | "dataset" | "seed"> &
  Pick<AlignPlan, "shortfall">;

/** With a `plan.shortfall`, the task calls nothing, and its report says the same. */
export async function prepareAlign(
  request: AlignRequest,
): Promise<Task<AlignPlan, AlignmentReport>> {
  const alignment = await connectAlignment(request);
  const { plan } = alignment;
  plan.shortfall ??= withoutDisagreement(await cachedVerdicts(alignment, request));
  const { run, judge, writer, labels, method, shortfall } = plan;
  const dataset = request.workspace.datasetName(run.source);
  const facts = { dataset, judge, writer, labels, method, seed: request.seed ?? 0 };
  return {
    plan,
    estimate: async () => (shortfall ? undefined : estimateAlignment(alignment, request)),
    async start(options) {
      const { notices } = alignment;
      const outcome: Outcome = shortfall
        ? {
            state: "complete",
            error: null,
            shortfall,
            proposal: null,
            spending: NO_SPENDING,
            notices,
          }
        : await execute(request, options, (execution) => align(alignment, execution));
      return { format: ALIGNMENT_FORMAT, ...facts, ...outcome };
    },
  };
}

async function cachedVerdicts(
  { connected, split }: ConnectedAlignment,
  request: AlignRequest,
): Promise<JudgedLabel[]> {
  const session = openSession(connected, { ...request, dryRun: new DryRun() });
  return judgeLabelled(session, rowsOf(split)).finally(() => session.close());
}

function withoutDisagreement(verdicts: JudgedLabel[]): Shortfall | null {
  const asked = verdicts.filter(({ outcome }) => outcome.status !== "not-applicable");
  if (!asked.every(({ agrees }) => agrees)) return null;
  const reason = asked.length === 0 ? "too-few-labels" : "no-disagreement";
  return { reason, labels: asked.length, needed: FEWEST_LABELS };
}

async function estimateAlignment(
  { connected, split, plan }: ConnectedAlignment,
  request: AlignRequest,
): Promise<Estimate | undefined> {
  const parts: (Estimate | undefined)[] = [];
  await teach(split, plan.run.settings, {
    async use(change, work) {
      parts.push(await dryRun(withSettings(connected, change), request, work));
    },
    isStopped: () => false,
  });
  return sumOfEstimates(parts);
}

async function align(alignment: ConnectedAlignment, execution: Execution): Promise<Outcome> {
  const { connected, split, plan } = alignment;
  const sessions: Session[] = [];
  const fault = (): RowError | undefined =>
    sessions.find(({ cancellation }) => cancellation.fault)?.cancellation.fault;
  const taught = await teach(split, plan.run.settings, {
    use(change, work) {
      const session = execution.openSession(withSettings(connected, change));
      sessions.push(session);
      return work(session);
    },
    isStopped: () => execution.isCancelled || fault() !== undefined,
    progress: execution.progress,
  });

  const before = [...taught.before.values()];
  const errors = before.flatMap(({ outcome }) => (outcome.status === "error" ? outcome.error : []));
  const noVerdict = before.some(({ verdict }) => verdict) ? undefined : errors[0];
  const error = fault() ?? taught.error ?? noVerdict ?? null;
  const unfinished = error ? "stopped" : "cancelled";
  const isComplete = !error && !execution.isCancelled;
  const hasLesson = isComplete && taught.lesson.guidelines.length > 0;
  const shortfall = isComplete ? withoutDisagreement(before) : null;
  return {
    state: isComplete ? "complete" : unfinished,
    error,
    shortfall,
    proposal: hasLesson ? proposalOf(taught, split, plan.run.settings) : null,
    spending: addSpending(NO_SPENDING, taught),
    notices: [
      ...alignment.notices,
      ...(isComplete && !shortfall ? teachingNotices(taught, split) : []),
      ...new Set(sessions.flatMap((session) => session.notices())),
    ],
  };
}
