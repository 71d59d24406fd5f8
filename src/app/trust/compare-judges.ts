// Tries several judges on the labelled rows. It writes no journal, so no history ever sees it.
import { plainInput } from "../../core/datasets/row";
import { OFFLINE } from "../../core/models/model";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import type { RowError } from "../../core/runs/verdict";
import { OFFLINE_NOTICE, plural } from "../../core/runs/wording";
import { sumOfEstimates } from "../../core/spending/estimate";
import { classOf } from "../../core/trust/calibration/row-labels";
import { type Candidate, namedModel } from "../../core/trust/judges/candidates";
import { usageOf } from "../../core/trust/judges/judge-usage";
import { rankJudges } from "../../core/trust/judges/rank-judges";
import { JUDGES_FORMAT, type JudgesReport } from "../../core/trust/judges/report";
import { suiteLines } from "../../core/trust/judges/suite-lines";
import { trivialJudgeNotices } from "../../core/trust/judges/trivial-judge";
import { addressOf } from "../models/connect";
import { type Execution, execute } from "../run/execution";
import type { Task } from "../run/task";
import { estimateLabelled, type JudgedLabel, judgeLabelled } from "./judge-labelled";
import {
  connectCandidates,
  type Entrant,
  type JudgesPlan,
  type JudgesRequest,
  planJudges,
} from "./judges-plan";

/** These stop every judge alike. Any other fault is one judge's own. */
const OF_THE_TASK = new Set(["budget", "daily-budget", "storage", "internal"]);

interface Trial extends Candidate {
  /** Empty for a judge that could not start. */
  judged: JudgedLabel[];
  fault: RowError | undefined;
  notices: string[];
}

/** The task gives a report even when it is cancelled or stopped. */
export async function prepareJudges(
  request: JudgesRequest,
): Promise<Task<JudgesPlan, JudgesReport>> {
  const plan = await planJudges(request);
  const entrants = (await connectCandidates(plan, request.connection)).map((entrant) =>
    // Written into such a suite without an address of its own, a judge would take the suite's.
    entrant.connected && request.suite?.baseUrl ? withOwnAddress(entrant) : entrant,
  );
  const ready = entrants.flatMap(({ connected }) => connected ?? []);
  return {
    plan,
    async estimate() {
      const estimates = [];
      for (const judge of ready) estimates.push(await estimateLabelled(judge, request, plan.rows));
      return sumOfEstimates(estimates);
    },
    start: (options) =>
      execute(request, options, async (execution) => {
        execution.progress.begin("judge", ready.length * plan.rows.length);
        const trials: Trial[] = [];
        // One at a time, as judges that share a server would slow each other.
        for (const entrant of entrants) trials.push(await tryJudge(entrant, plan, execution));
        const dataset = request.workspace.datasetName(plan.run.source);
        return reportOf(trials, plan, { dataset, isCancelled: execution.isCancelled });
      }),
  };
}

function withOwnAddress({ spec, ...entrant }: Entrant): Entrant {
  return { ...entrant, spec: { ...spec, baseUrl: spec.baseUrl ?? addressOf(spec) } };
}

async function tryJudge(
  { connected, fault, ...candidate }: Entrant,
  { rows }: JudgesPlan,
  execution: Execution,
): Promise<Trial> {
  if (!connected) return { ...candidate, judged: [], fault, notices: [] };
  const session = execution.openSession(connected);
  const judged = await judgeLabelled(session, rows, execution.progress);
  return { ...candidate, judged, fault: session.cancellation.fault, notices: session.notices() };
}

function reportOf(
  trials: Trial[],
  plan: JudgesPlan,
  { dataset, isCancelled }: { dataset: string; isCancelled: boolean },
): JudgesReport {
  const statuses = (row: number): unknown[] =>
    trials.map(({ judged }) => judged[row]?.outcome.status);
  const counts = plan.rows.map(
    (_, row) => statuses(row).includes("scored") || !statuses(row).includes("not-applicable"),
  );
  const labels = plan.rows
    .filter((_, row) => counts[row])
    .map(({ label, content, id }) => ({ label: classOf(label), group: plainInput(content) || id }));
  const ranking = rankJudges(
    labels,
    trials.map(({ name, spec, judged: all, fault }) => {
      const judged = all.filter((_, row) => counts[row]);
      const failures = judged.flatMap(({ outcome }) => ("error" in outcome ? outcome.error : []));
      return {
        judge: name,
        spec: namedModel(spec),
        votes: judged.map(({ verdict }) => verdict),
        ...usageOf(judged),
        error: (fault && !OF_THE_TASK.has(fault.code) ? fault : failures[0]) ?? null,
      };
    }),
  );

  const all = trials.flatMap(({ judged }) => judged);
  const error = trials.find(({ fault }) => fault && OF_THE_TASK.has(fault.code))?.fault ?? null;
  const wasCut = isCancelled && all.some(({ outcome }) => outcome.status === "skipped");
  const unlessStopped = wasCut ? "cancelled" : "complete";
  const state = error ? "stopped" : unlessStopped;
  const leftOut = plan.rows.length - labels.length;
  return {
    format: JUDGES_FORMAT,
    ...ranking,
    // The judges that came last had fewer rows, through no fault of theirs.
    ...(state !== "complete" && { recommended: null, withinNoise: [], cheaper: null, juries: [] }),
    dataset,
    mode: plan.run.settings.mode,
    labels: labels.length,
    state,
    error,
    suite: state === "complete" ? suiteLines(ranking) : null,
    spending: all.reduce(addSpending, NO_SPENDING),
    notices: [
      ...plan.notices,
      ...(leftOut > 0
        ? [
            `Not counted: ${plural(leftOut, "label")} on rows that a check decides, or that offer nothing to judge.`,
          ]
        : []),
      ...(state === "complete" ? trivialJudgeNotices(labels, ranking) : []),
      ...(trials.some(({ spec }) => spec.model === OFFLINE) ? [OFFLINE_NOTICE] : []),
      ...new Set(trials.flatMap(({ notices }) => notices)),
    ],
  };
}
