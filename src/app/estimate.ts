import type { RowContent } from "../core/datasets/row";
import type { Endpoint, Usage } from "../core/models/model";
import { fits, MODES } from "../core/modes/modes";
import { formatCost, formatCount, plural } from "../core/runs/wording";
import { costOf, priceOf, totalTokens } from "../core/spending/cost";
import { sum } from "../core/stats/describe";
import { hintsIn } from "../core/suite/hints";
import { FileCache } from "../store/file-cache";
import type { RunModels } from "./connect-run";
import { EmbeddingTally } from "./estimate-embedding";
import { JudgingTally } from "./estimate-judging";
import { plannedEntries, type RunPlan } from "./plan";
import type { Workspace } from "./workspace";

/** What a run would ask of paid models beyond the cache, retries and repairs aside. */
export interface Estimate {
  model: string;
  calls: number;
  tokens: number;
  /** In US dollars; undefined without a price. */
  cost: number | undefined;
}

interface Tally {
  calls: number;
  usage: Usage;
  add(row: RowContent): void | Promise<void>;
  close(): void;
}

/** Undefined where no model is paid for. Without a workspace, nothing counts as cached. */
export async function estimateRun(
  plan: RunPlan,
  { models, embeddings }: RunModels,
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  const { settings, calls } = plan;
  const mode = MODES[settings.mode];
  const judging = mode.prepare(settings);
  const cache = workspace && new FileCache(workspace.store);
  const tallies = new Map<Endpoint, Tally>();
  // A free judge with a paid fallback may end up sending every row there.
  const judge = models.find((model) => model.paid);
  if (judge) tallies.set(judge, new JudgingTally(settings, judging, models, cache));
  if (embeddings?.paid) {
    tallies.set(embeddings, new EmbeddingTally(judging, embeddings, workspace, calls.concurrency));
  }
  if (tallies.size === 0) return undefined;

  try {
    for await (const entry of plannedEntries(plan)) {
      if (entry.kind === "broken" || !fits(entry.content, mode, hintsIn(settings))) continue;
      for (const tally of tallies.values()) await tally.add(entry.content);
    }
  } finally {
    for (const part of [cache, ...tallies.values()]) part?.close();
  }
  return sumOfEstimates(
    Array.from(tallies, ([model, tally]) => ({
      model: model.name,
      calls: tally.calls,
      tokens: totalTokens(tally.usage),
      cost: costOf(tally.usage, priceOf(model, calls)),
    })),
  );
}

export function sumOfEstimates(parts: Estimate[]): Estimate {
  const due = parts.some(({ calls }) => calls > 0) ? parts.filter(({ calls }) => calls > 0) : parts;
  const costs = due.flatMap(({ cost }) => cost ?? []);
  return {
    model: [...new Set(due.flatMap(({ model }) => model.split(" and ")))].join(" and "),
    calls: sum(due.map(({ calls }) => calls)),
    tokens: sum(due.map(({ tokens }) => tokens)),
    cost: costs.length === due.length ? sum(costs) : undefined,
  };
}

export function describeEstimate({ model, calls, tokens, cost }: Estimate): string {
  const roughly = (value: number): number => Number(value.toPrecision(2));
  const price = cost === undefined ? "at an unknown price" : `or ${formatCost(roughly(cost))}`;
  return (
    `${plural(calls, "call")} to ${model}: roughly ${formatCount(roughly(tokens))} tokens, ` +
    `${price}, and more if the model thinks first`
  );
}
