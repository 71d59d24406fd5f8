import { digest } from "../hash";
import { canonicalJson } from "../json";
import type { Suite } from "./schema";

/** The gate's rules are read when merging, and the others may be changed to finish a shard. */
const FREE_TO_CHANGE = new Set<string>([
  "gate",
  "fallback",
  "writer",
  "maxTokens",
  "concurrency",
  "retries",
  "timeoutSeconds",
  "requestsPerMinute",
  "tokensPerMinute",
  "prices",
  "budget",
  "dailyBudget",
] satisfies (keyof Suite)[]);

/** Equal for suites under which a shard finds the same. */
export function suiteFingerprint(suite: Suite = {}): string {
  const shaping = Object.entries(suite).filter(([key]) => !FREE_TO_CHANGE.has(key));
  return digest(canonicalJson(Object.fromEntries(shaping)));
}
