import { PROVIDER_NAMES } from "../../models/model-name";
import type { Warning } from "../../runs/verdict";

// The first match counts, so a model distilled into another's weights goes with its teacher.
const FAMILIES: [family: string, pattern: RegExp][] = [
  ["DeepSeek", /deepseek/],
  ["GPT", /(?<![a-z])(chat)?gpt(?!-?(j|neo|4all))|^o[1-9](?![a-z0-9])/],
  ["Claude", /claude|(?<![a-z])(opus|sonnet|haiku)(?![a-z])/],
  ["Gemini", /gemini|gemma/],
  ["Llama", /(?<!o)llama/],
  ["Mistral", /m[ia](x|s|nis|gis)tral|codestral|devstral/],
  ["Qwen", /qwen|qwq/],
  ["Phi", /(?<![a-z])phi(?![a-z])/],
  ["Grok", /(?<![a-z])grok/],
  ["Command", /(?<![a-z])command-[ra]/],
  ["Kimi", /(?<![a-z])kimi/],
  ["GLM", /glm-?\d/],
];

const PROVIDER_PREFIX = new RegExp(`^(${PROVIDER_NAMES.join("|")}):(?=.)`);

/** An unknown model is a family of its own. */
function familyOf(model: string): string {
  const name = model.trim().toLowerCase().replace(PROVIDER_PREFIX, "").replace(/^.*\//, "");
  return FAMILIES.find(([, pattern]) => pattern.test(name))?.[0] ?? name;
}

export function isOwnFamily(judges: string[], model: string | undefined): boolean {
  return !!model && judges.some((judge) => familyOf(model) === familyOf(judge));
}

/** `candidates` maps what to call each answer to the model that wrote it. */
export function selfPreferenceWarning(
  judges: string[],
  candidates: Record<string, string | undefined>,
): Warning | undefined {
  const related = Object.entries(candidates).filter(([, model]) => isOwnFamily(judges, model));
  const [[, model = ""] = []] = related;
  if (related.length === 0) return undefined;
  const answers = related.map(([answer]) => answer).join(" and ");
  return {
    code: "self-preference",
    message:
      `The judge's own model family (${familyOf(model)}) wrote ${answers}. ` +
      "Judges tend to favour their own family: try a judge from another.",
  };
}
