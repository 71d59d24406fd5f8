// The gate's last stage: a pairwise run of production's outputs, as A, against the gate's own.

import type { RowContent } from "../../core/datasets/row";
import type { GatedRun } from "../../core/gate/evidence";
import { MODES } from "../../core/modes/modes";
import { resolveSettings } from "../../core/suite/resolve";
import type { JudgingSettings } from "../../core/suite/settings";
import type { SharedBudget } from "../../engine/calls/budget";
import { textSource } from "../datasets/sources";
import type { RunModels } from "../models/connect-run";
import { fingerprintOf, planRun } from "../plan/plan";
import { type Estimate, estimateRun, sumOfEstimates } from "../run/estimate";
import { startRun } from "../run/live-run";
import type { RunView } from "../run/run-view";
import type { Workspace } from "../workspace/workspace";
import { type Champion, makeOutputs } from "./champion";
import { gatedRun, type GatePlan } from "./plan-gate";
import type { GateOptions } from "./set-baseline";

type Contest = GatePlan & { models: RunModels };

/** The games are not known yet, so each is taken to cost what judging its row once does. */
export async function estimateTournament(
  { plan, models }: Contest,
  champion: Champion,
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  // The run's own outputs are already counted.
  const target = models.target && { ...models.target, paid: false };
  const oneOrder = await estimateRun(plan, { models: models.models, target }, undefined);
  const outputs =
    "plan" in champion
      ? await estimateRun(champion.plan, { models: [], target: champion.target }, workspace)
      : undefined;
  const parts = [oneOrder, oneOrder, outputs].filter((part) => part !== undefined);
  return parts.length > 0 ? sumOfEstimates(parts) : undefined;
}

export async function startTournament(
  gate: Contest,
  champion: Champion,
  view: RunView,
  options: GateOptions & { tab: SharedBudget },
): Promise<GatedRun> {
  const made =
    "plan" in champion ? await makeOutputs(champion.plan, champion.target, options) : champion;
  const unplayed = { ...gatedRun(view), rows: [] };
  if ("fault" in made) return { ...unplayed, state: "stopped", error: made.fault };
  if (options.signal?.aborted) return { ...unplayed, state: "cancelled" };

  const lines: string[] = [];
  for (const { id } of gate.plan.rows) {
    const content = (await view.detail(id))?.records[0].content;
    const theirs = made.outputs.get(id);
    if (content?.output !== undefined && theirs !== undefined)
      lines.push(game(id, content, theirs));
  }
  if (lines.length === 0) return unplayed;

  const name = `${gate.plan.experiment} (tournament)`;
  const source = textSource(`${name}.jsonl`, lines.join("\n"));
  const planned = await planRun({ source, overrides: { mode: "pairwise" } });
  const settings = pairwiseSettings(gate.plan.settings);
  const plan = {
    ...planned,
    settings,
    calls: gate.plan.calls,
    fingerprint: fingerprintOf(settings),
  };
  const run = startRun({ ...options, plan, models: gate.models.models });
  await run.done;
  return gatedRun(run.view);
}

function game(id: string, own: RowContent, theirs: string): string {
  const { input, reference, contexts, tags, output } = own;
  return JSON.stringify({
    id,
    input,
    reference,
    contexts,
    tags,
    output_a: theirs,
    output_b: output,
  });
}

/** The criteria of rag, agent and rubric are not scores of an answer's text, so they do not carry over. */
function pairwiseSettings(own: JudgingSettings): JudgingSettings {
  const { judge, fallback, instructions, samples, tieMargin, mode, criteria, scale } = own;
  const { settings } = resolveSettings({}, MODES.pairwise);
  const graded = mode === "pointwise" || mode === "reference";
  return {
    ...settings,
    judge,
    fallback,
    instructions,
    samples,
    tieMargin,
    custom: own.custom,
    ...(graded && { criteria, scale }),
  };
}
