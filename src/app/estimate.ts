import { cacheKeysFor, firstValidReply } from "../core/models/reply-cache";
import { fits, MODES } from "../core/modes/modes";
import { formatCost, formatCount, plural } from "../core/runs/wording";
import { costOf, estimateUsage, priceOf, totalTokens } from "../core/spending/cost";
import { hintsIn } from "../core/suite/hints";
import { FileCache } from "../store/file-cache";
import type { RunModels } from "./connect-run";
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

/** Without a workspace, nothing counts as cached. */
export async function estimateRun(
  plan: RunPlan,
  { models }: RunModels,
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  // A free judge with a paid fallback may end up sending every row there.
  const paid = models.find((model) => model.paid);
  if (!paid) return undefined;
  const mode = MODES[plan.settings.mode];
  const judging = mode.prepare(plan.settings);
  const keyMakers = models.map(cacheKeysFor);
  const cache = workspace && new FileCache(workspace.store);
  const uncached = new Set<string>();
  const usage = { inputTokens: 0, outputTokens: 0 };
  try {
    for await (const entry of plannedEntries(plan)) {
      if (entry.kind === "broken" || !fits(entry.content, mode, hintsIn(plan.settings))) continue;
      for (const question of judging.questions(entry.content, [])) {
        const { inputTokens, outputTokens } = estimateUsage(question.request);
        for (let sample = 0; sample < plan.settings.samples; sample++) {
          const keys = keyMakers.map((keyOf) => keyOf(question.request, sample));
          if (uncached.has(keys.join())) continue;
          if (keys.some((key) => firstValidReply(cache, key, question))) continue;
          uncached.add(keys.join());
          usage.inputTokens += inputTokens;
          usage.outputTokens += outputTokens;
        }
      }
    }
  } finally {
    cache?.close();
  }
  const cost = costOf(usage, priceOf(paid, plan.calls));
  return { model: paid.name, calls: uncached.size, tokens: totalTokens(usage), cost };
}

export function describeEstimate({ model, calls, tokens, cost }: Estimate): string {
  const roughly = (value: number): number => Number(value.toPrecision(2));
  const price = cost === undefined ? "at an unknown price" : `or ${formatCost(roughly(cost))}`;
  return (
    `${plural(calls, "call")} to ${model}: roughly ${formatCount(roughly(tokens))} tokens, ` +
    `${price}, and more if the model thinks first`
  );
}
