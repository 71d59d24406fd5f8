import { SequentialComparison } from "../../core/compare/sequential";
import { seededOrder } from "../../core/datasets/subset";
import { digest } from "../../core/hash";
import type { RowRecord } from "../../core/runs/run";
import { tighter } from "../../core/spending/amounts";
import { isRepeatable } from "../../core/targets/variant";
import type { RunPlan } from "../plan/plan";
import { headerFor } from "../run/header";
import type { RunOptions } from "../run/live-run";
import type { RunView } from "../run/run-view";
import type { Workspace } from "../workspace/workspace";
import { chooseBase, earlierRunOf } from "./choose-base";

/** What to start a run with, beside its models and its store. */
export type Course = Pick<RunOptions, "plan" | "steering" | "header">;

/**
 * How a save is judged: in random order, until the change is sure or `mostCalls` are spent.
 * A version that has been judged before is gone over again from the cache, with no call.
 */
export async function courseOfSave(
  plan: RunPlan,
  workspace: Workspace,
  mostCalls: number,
): Promise<Course> {
  const run = headerFor(plan, workspace);
  const earlier = isRepeatable(plan.subject) ? await earlierRunOf(workspace, run) : undefined;
  if (earlier) return repeating(earlier, limitedTo(0, plan));

  const orderSeed = seedOf(plan);
  const base = (await chooseBase(workspace, run))?.view;
  const test =
    base?.header.fingerprint === plan.fingerprint
      ? SequentialComparison.forPlan(base.rows(), plan, orderSeed)
      : undefined;
  return {
    plan: limitedTo(mostCalls, plan),
    header: { orderSeed },
    steering: {
      rows: seededOrder(plan.rows, orderSeed),
      isEnough(row) {
        test?.add(row);
        return test?.sure !== undefined;
      },
    },
  };
}

/** Judges what a save left out. The verdict must allow for the chance that the save had to stop. */
export function courseOfFinish(plan: RunPlan): Course {
  return { plan, header: { orderSeed: seedOf(plan) } };
}

/** Each edit gets an order of its own, as the rows that its author has just read are no sample. */
function seedOf({ subject, datasetFingerprint }: RunPlan): number {
  return parseInt(digest(subject?.fingerprint ?? datasetFingerprint, 7), 16);
}

function limitedTo(calls: number, plan: RunPlan): RunPlan {
  return { ...plan, calls: { ...plan.calls, budget: tighter(plan.calls.budget, { calls }) } };
}

/** Takes the rows that the earlier run reached. Its errors are not in the cache, so they stand. */
async function repeating(earlier: RunView, plan: RunPlan): Promise<Course> {
  const reached = plan.rows.filter(
    ({ id }) => (earlier.row(id)?.status ?? "skipped") !== "skipped",
  );
  const carried = new Map<string, RowRecord>();
  for (const { id } of reached) {
    const detail = earlier.row(id)?.status === "error" ? await earlier.detail(id) : undefined;
    if (detail) carried.set(id, atNoCost(detail.records[0]));
  }
  return {
    plan,
    header: { orderSeed: earlier.header.orderSeed },
    steering: {
      rows: reached.filter(({ id }) => !carried.has(id)),
      carried: [...carried.values()],
    },
  };
}

function atNoCost({ embedding, exchanges, ...record }: RowRecord): RowRecord {
  return {
    ...record,
    exchanges: exchanges.map((exchange) => ({
      ...exchange,
      answers: exchange.answers.map((answer) => ({ ...answer, cached: true, durationMs: 0 })),
    })),
  };
}
