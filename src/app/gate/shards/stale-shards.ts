import { resolve } from "node:path";
import type { RunHeader } from "../../../core/runs/run";
import type { Suite } from "../../../core/suite/schema";
import { suiteFingerprint } from "../../../core/suite/suite-fingerprint";
import { loadPrompt } from "../../prompts/load-prompt";
import type { Workspace } from "../../workspace/workspace";
import { ShardFault } from "./merge-shards";

/** Shards know nothing of a check, judge or target that the suite has gained since. */
export function requireCurrentSuite(header: RunHeader, suite: Suite | undefined): void {
  const current = suiteFingerprint(suite);
  if ((header.suiteFingerprint ?? current) === current) return;
  throw new ShardFault("The suite has changed since the shards were run. Run them again.");
}

/** Shards that were left from an earlier prompt must not vouch for this one. */
export async function requireCurrentPrompt(header: RunHeader, { root }: Workspace): Promise<void> {
  const prompt = header.subject?.prompt;
  if (!prompt) return;
  const { text } = await loadPrompt(resolve(root, prompt.path), {});
  if (text === prompt.text) return;
  throw new ShardFault(`${prompt.path} has changed since the shards were run. Run them again.`);
}
