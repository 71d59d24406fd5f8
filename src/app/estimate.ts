import type { Model } from "../core/models/model";
import { cacheKeysFor, firstValidReply } from "../core/models/reply-cache";
import { missingFields, MODES } from "../core/modes/modes";
import { FileCache } from "../store/file-cache";
import { plannedEntries, type RunPlan } from "./plan";
import type { Workspace } from "./workspace";

/** The paid calls that a run would make, retries and repairs aside. No workspace, no cache. */
export async function countPaidCalls(
  plan: RunPlan,
  model: Model,
  workspace: Workspace | undefined,
): Promise<number> {
  if (!model.paid) return 0;
  const mode = MODES[plan.settings.mode];
  const judging = mode.prepare(plan.settings);
  const keyOf = cacheKeysFor(model);
  const cache = workspace && new FileCache(workspace.store);
  const uncached = new Set<string>();
  try {
    for await (const entry of plannedEntries(plan)) {
      if (entry.kind === "broken" || missingFields(entry.content, mode).length > 0) continue;
      for (const question of judging.questions(entry.content)) {
        for (let sample = 0; sample < plan.settings.samples; sample++) {
          const key = keyOf(question.request, sample);
          if (!firstValidReply(cache, key, question)) uncached.add(key);
        }
      }
    }
  } finally {
    cache?.close();
  }
  return uncached.size;
}
