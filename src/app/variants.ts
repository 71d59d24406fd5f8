// Several prompts or targets, run side by side as one piece of work.

import { SharedBudget } from "../engine/calls/budget";
import type { Connection } from "./models/connect";
import { connectRun, type RunModels } from "./models/connect-run";
import type { RunPlan } from "./plan/plan";
import { type Estimate, estimateRun, sumOfEstimates } from "./run/estimate";
import { type LiveRun, type RunOptions, startRun } from "./run/live-run";
import { requirePrices } from "./run/session";
import type { Workspace } from "./workspace/workspace";

export interface ConnectedRun extends RunModels {
  plan: RunPlan;
}

/** Makes no call. One at a time, as each may ask the user for a key. */
export async function connectVariants(
  plans: RunPlan[],
  connection: Connection,
): Promise<ConnectedRun[]> {
  const variants: ConnectedRun[] = [];
  for (const plan of plans) variants.push({ plan, ...(await connectRun(plan, connection)) });
  return variants;
}

/** Undefined where no model is paid for. Without a workspace, nothing counts as cached. */
export async function estimateVariants(
  variants: ConnectedRun[],
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  const parts: Estimate[] = [];
  for (const variant of variants) {
    const estimate = await estimateRun(variant.plan, variant, workspace);
    if (estimate) parts.push(estimate);
  }
  return parts.length > 0 ? sumOfEstimates(parts) : undefined;
}

/** Starts them all at once, under one budget. A fault of one target stops only its own run. */
export function startVariants(runs: RunOptions[]): LiveRun[] {
  for (const { plan, target } of runs) requirePrices(plan.calls, target ? [target] : []);
  const tab = new SharedBudget();
  return runs.map((run) => startRun({ ...run, tab }));
}
