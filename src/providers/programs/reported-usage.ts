import { isObject, type JsonObject, tryParseObject } from "../../core/json";
import type { Usage } from "../../core/models/model";

/**
 * The `usage` and the `cost` beside a program's `output`. Tokens may have the names that OpenAI or
 * Anthropic give them, so that a program can pass its provider's counts on as they are.
 */
export function reportedUsage(answer: string): Usage | undefined {
  const json = tryParseObject(answer);
  // Without these, the JSON is itself the output, and its keys mean something else.
  if (!json || !("output" in json || Array.isArray(json.steps))) return undefined;
  const usage = isObject(json.usage) ? json.usage : {};
  const input = amountIn(usage, "inputTokens", "input_tokens", "prompt_tokens");
  const output = amountIn(usage, "outputTokens", "output_tokens", "completion_tokens");
  const cost = amountIn(json, "cost");
  if ((input ?? output ?? cost) === undefined) return undefined;
  return {
    inputTokens: input ?? 0,
    outputTokens: output ?? 0,
    ...(cost !== undefined && { cost }),
  };
}

function amountIn(object: JsonObject, ...names: string[]): number | undefined {
  return names
    .map((name) => object[name])
    .find((value): value is number => Number.isFinite(value) && Number(value) >= 0);
}
