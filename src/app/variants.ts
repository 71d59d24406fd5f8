// Several prompts or targets, run side by side as one piece of work.

import { Tab } from "../engine/purse";
import type { Connection } from "./connect";
import { connectRun, type RunModels } from "./connect-run";
import { type Estimate, estimateRun, sumOfEstimates } from "./estimate";
import { type LiveRun, type RunOptions, startRun } from "./live-run";
import type { RunPlan } from "./plan";
import { requirePrices } from "./run-context";
import type { Workspace } from "./workspace";

export interface Variant extends RunModels {
  plan: RunPlan;
}

/** Makes no call. One at a time, as each may ask the user for a key. */
export async function connectVariants(
  plans: RunPlan[],
  connection: Connection,
): Promise<Variant[]> {
  const variants: Variant[] = [];
  for (const plan of plans) variants.push({ plan, ...(await connectRun(plan, connection)) });
  return variants;
}

/** Undefined where no model is paid for. Without a workspace, nothing counts as cached. */
export async function estimateVariants(
  variants: Variant[],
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
  const tab = new Tab();
  return runs.map((run) => startRun({ ...run, tab }));
}
