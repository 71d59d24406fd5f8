import { fits } from "../../core/judging/fit";
import type { Endpoint, Usage } from "../../core/models/model";
import { MODES } from "../../core/modes/modes";
import { formatCost, formatCount, plural } from "../../core/runs/wording";
import { costOf, priceOf, totalTokens } from "../../core/spending/cost";
import { sum } from "../../core/stats/describe";
import { hintsIn } from "../../core/suite/hints";
import type { CallSettings } from "../../core/suite/settings";
import { generationFor } from "../../core/targets/generation";
import { isRepeatable } from "../../core/targets/variant";
import { FileCache } from "../../store/file-cache";
import { EmbeddingTally } from "../estimate-embedding";
import { JudgingTally } from "../estimate-judging";
import { TargetTally } from "../estimate-target";
import type { RunModels } from "../models/connect-run";
import { plannedEntries, type RunPlan } from "../plan/plan";
import { teamOf, withTeamReplies } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";

/** What a run would ask of paid models beyond the cache, retries and repairs aside. */
export interface Estimate {
  model: string;
  calls: number;
  tokens: number;
  /** In US dollars; undefined without a price. */
  cost: number | undefined;
  /** Some calls go to the author's own program, whose tokens and cost are left out. */
  unmetered?: boolean;
}

interface Tally {
  calls: number;
  usage: Usage;
}

/** Undefined where no model is paid for. Without a workspace, nothing counts as cached. */
export function estimateRun(
  plan: RunPlan,
  models: RunModels,
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  return withTeamReplies(workspace, () => countCalls(plan, models, workspace));
}

async function countCalls(
  plan: RunPlan,
  { models, embeddings, target }: RunModels,
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  const { settings, calls, subject } = plan;
  // A free judge with a paid fallback may end up sending every row there.
  const judge = models.find((model) => model.paid);
  if (!judge && !embeddings?.paid && !target?.paid) return undefined;

  const mode = MODES[settings.mode];
  const judging = mode.prepare(settings);
  const cache = workspace && new FileCache(workspace.store, teamOf(workspace));
  const ofJudge = judge && new JudgingTally(settings, judging, models, cache);
  const ofEmbeddings = embeddings?.paid
    ? new EmbeddingTally(judging, embeddings, workspace, calls.concurrency)
    : undefined;
  const generation = subject && generationFor(subject, subject.template, settings);
  const outputs = isRepeatable(subject) ? cache : undefined;
  const ofTarget = target && generation && new TargetTally(generation, target, outputs);

  try {
    for await (const entry of plannedEntries(plan)) {
      if (entry.kind === "broken") continue;
      const row = ofTarget ? ofTarget.add(entry) : { content: entry.content, made: true };
      if (!row || !fits(row.content, mode, hintsIn(settings))) continue;
      if (row.made) await ofJudge?.add(row.content);
      else ofJudge?.addUnmade(row.content);
      ofEmbeddings?.add(row.content);
    }
  } finally {
    for (const part of [cache, ofJudge, ofEmbeddings]) part?.close();
  }

  return sumOfEstimates([
    ...estimateOf(target, ofTarget, calls),
    ...estimateOf(judge, ofJudge, calls),
    ...estimateOf(embeddings, ofEmbeddings, calls),
  ]);
}

/** Nothing for a model that is not paid for. */
export function estimateOf(
  model: Endpoint | undefined,
  tally: Tally | undefined,
  calls: CallSettings,
): Estimate[] {
  if (!model?.paid || !tally) return [];
  const cost = costOf(tally.usage, priceOf(model, calls));
  const { name, unmetered } = model;
  return [
    {
      model: name,
      calls: tally.calls,
      tokens: totalTokens(tally.usage),
      cost,
      ...(unmetered && { unmetered }),
    },
  ];
}

export function sumOfEstimates(parts: Estimate[]): Estimate {
  const due = parts.some(({ calls }) => calls > 0) ? parts.filter(({ calls }) => calls > 0) : parts;
  const costs = due.flatMap(({ cost }) => cost ?? []);
  return {
    model: [...new Set(due.flatMap(({ model }) => model.split(" and ")))].join(" and "),
    calls: sum(due.map(({ calls }) => calls)),
    tokens: sum(due.map(({ tokens }) => tokens)),
    cost: costs.length === due.length ? sum(costs) : undefined,
    ...(due.some(({ unmetered }) => unmetered) && { unmetered: true }),
  };
}

export function describeEstimate({ model, calls, tokens, cost, unmetered }: Estimate): string {
  const unseen = unmetered ? ", besides whatever the target itself spends" : "";
  if (unmetered && tokens === 0) return `${plural(calls, "call")} to ${model}, at an unknown cost`;
  const roughly = (value: number): number => Number(value.toPrecision(2));
  const price = cost === undefined ? "at an unknown price" : `or ${formatCost(roughly(cost))}`;
  return (
    `${plural(calls, "call")} to ${model}: roughly ${formatCount(roughly(tokens))} tokens, ` +
    `${price}, and more if the model thinks first${unseen}`
  );
}
