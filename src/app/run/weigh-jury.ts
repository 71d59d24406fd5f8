// A jury judges the labelled rows first. The run then finds those replies in the cache.

import { juryAgreement, type LabelledVotes } from "../../core/jury/standing";
import { weightedVote } from "../../core/jury/vote";
import { creditFor, type JuryWeights, rowKey, weightsFor } from "../../core/jury/weights";
import { FEWEST_LABELS } from "../../core/jury/wording";
import type { RunHeader } from "../../core/runs/run";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import { classOf } from "../../core/trust/calibration/row-labels";
import type { Models, Session } from "../../engine/session";
import { type RunPlan, withJuryWeights } from "../plan/plan";
import { judgeLabelled } from "../trust/judge-labelled";
import { type LabelledOutput, labelledRows } from "../trust/labelled-rows";
import { Workspace } from "../workspace/workspace";
import type { ProgressMeter } from "./progress";
import type { ConnectedPlan } from "./session";

/** More would hardly move the weights, and every header and baseline holds them. */
const MOST_LABELS = 200;

/** None if the weights are settled, or if each shard would come to its own. */
export async function rowsToWeighBy(
  plan: RunPlan,
  workspace: Workspace | undefined,
): Promise<LabelledOutput[]> {
  const { jury, juryWeights } = plan.settings;
  if (!jury || juryWeights || plan.subset?.shard) return [];
  // A target's labelled outputs are in the history.
  if (plan.subject && !workspace) return [];
  const { path, name } = plan.source;
  const { rows } = await labelledRows(plan, workspace ?? Workspace.around(path ?? name));
  if (rows.length < FEWEST_LABELS) return [];
  const byHash = rows.toSorted((one, other) => (one.output < other.output ? -1 : 1));
  return byHash.slice(0, MOST_LABELS).sort((one, other) => one.line - other.line);
}

/** The run's jury, without its target. */
export function juryOf({ plan, models }: { plan: RunPlan; models: Models }): ConnectedPlan {
  return {
    plan: { settings: plan.settings, calls: plan.calls, subject: undefined },
    models: { judges: models.judges, code: models.code },
  };
}

export async function weighJury(
  plan: RunPlan,
  rows: LabelledOutput[],
  session: Session,
  progress: ProgressMeter,
): Promise<{ plan: RunPlan; weighing: RunHeader["weighing"] }> {
  const judged = await judgeLabelled(session, rows, progress);
  const voted = judged.flatMap(({ row, outcome, exchanges: [first] }) => {
    const votes = outcome.status === "scored" && outcome.verdict.votes;
    if (!votes || !first) return [];
    const choices = votes.map(({ verdict }) => verdict);
    return { key: rowKey(first.request), label: classOf(row.label), choices };
  });
  const used = voted.length < FEWEST_LABELS ? [] : voted;
  const weights: JuryWeights = Object.fromEntries(
    used.map(({ key, label, choices }) => [key, choices.map((choice) => creditFor(choice, label))]),
  );

  // The run's summary sees the dataset's own labels by itself.
  const unseen = rows.some(({ source }) => source !== "dataset") ? used : [];
  const heldOut = unseen.flatMap(({ key, label, choices }): LabelledVotes[] => {
    const verdict = weightedVote(choices, weightsFor(weights, choices.length, key));
    return verdict ? [{ label, verdict, votes: choices.map((choice) => choice ?? null) }] : [];
  });
  const names = plan.settings.jury?.map(({ model }) => model) ?? [];
  const spending = judged.reduce(addSpending, NO_SPENDING);
  const answers = judged.flatMap(({ exchanges }) => exchanges.flatMap((one) => one.answers));
  const bought = answers.filter(
    ({ cached, attempts }) =>
      !cached && attempts.length > 0 && attempts.at(-1)?.problem === undefined,
  ).length;
  return {
    plan: withJuryWeights(plan, weights),
    weighing: {
      // The run itself counts the replies that it takes from the cache.
      spending: { ...spending, cachedCalls: 0 },
      bought,
      agreement: juryAgreement(heldOut, names),
    },
  };
}
