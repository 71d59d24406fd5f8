import { asText, tryParseObject } from "../json";
import { plainName } from "../text";

/** Keys, as plain names, that only a tool's own file has. */
const OF_TOOLS = /^(template(format|path)|inputvariables|executionsettings|lc)$/;
const LANGCHAIN_TYPE = /["']?\b_type["']?\s*:\s*["']?(prompt|few_shot|chat)/;
const TEXT = /^((system|user|developer)(prompt|message)?|prompts?|messages)$/;
const SETTING = /^(model(name|id|parameters|config)?|temperature|maxtokens|topp|provider|llm)$/;
const METADATA = /^(name|id|title|description|version|author|tags|metadata|variables|inputs?)$/;
/** At any depth, as in a file with several prompts. */
const TEMPLATE = /(?:^|[{,])[ \t-]*["']?(?:\w*template|(?:system|user)_?prompt)["']?\s*:/im;
const NESTED_TEXT = /(?:^|[{,])[ \t-]*["']?(?:system|prompt)["']?\s*:/im;
const PLACEHOLDER = /\{\{?\s*\$?\w[\w. ]*\}/;

/** Whether YAML or JSON describes a prompt, as opposed to being the text of one. */
export function isPromptConfig(text: string): boolean {
  const entries = entriesOf(text);
  const has = (pattern: RegExp): boolean => entries.some(([key]) => pattern.test(key));
  if (has(OF_TOOLS) || (has(/^type$/) && LANGCHAIN_TYPE.test(text))) return true;
  const holding = entries.filter(
    ([key, source]) => TEXT.test(key) || TEMPLATE.test(source) || NESTED_TEXT.test(source),
  );
  if (has(SETTING) && (holding.length > 0 || has(/^instructions?$/))) return true;
  const rest = entries.filter((entry) => !holding.includes(entry));
  // A placeholder among the other keys shows that they are meant for the model too.
  if (rest.some(([key, source]) => key !== "description" && PLACEHOLDER.test(source))) return false;
  if (holding.some(([, source]) => TEMPLATE.test(source) || PLACEHOLDER.test(source))) return true;
  return holding.length > 0 && rest.every(([key]) => METADATA.test(key));
}

/** Each key at the top with its source. A prompt's text need not be valid YAML, so none is parsed. */
function entriesOf(text: string): [key: string, source: string][] {
  const json = tryParseObject(text.replace(/^\uFEFF/, ""));
  const sources = json
    ? Object.entries(json).map(([key, value]) => asText({ [key]: value }).slice(1))
    : text.split(/^(?:- )?(?=["']?[\w-]+["']?[ \t]*:)/m);
  return sources.map((source) => [
    plainName(/^["']?([\w-]+)["']?\s*:/.exec(source)?.[1] ?? ""),
    source,
  ]);
}
