import { resolve } from "node:path";
import type { RunHeader } from "../../core/runs/run";
import { loadPrompt } from "../load-prompt";
import type { Workspace } from "../workspace";
import { ShardFault } from "./merge-shards";

/** Shards that were left from an earlier prompt must not vouch for this one. */
export async function requireCurrentPrompt(header: RunHeader, { root }: Workspace): Promise<void> {
  const prompt = header.subject?.prompt;
  if (!prompt) return;
  const { text } = await loadPrompt(resolve(root, prompt.path), {});
  if (text === prompt.text) return;
  throw new ShardFault(`${prompt.path} has changed since the shards were run. Run them again.`);
}
