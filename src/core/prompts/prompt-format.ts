import { tryParseObject } from "../json";
import { isPromptConfig } from "./prompt-config";

export type PromptFormat = "text" | "prompty" | "dotprompt" | "prompt-yml" | "messages" | "config";

const ENDINGS: [RegExp, PromptFormat][] = [
  [/\.prompty$/i, "prompty"],
  [/\.prompt$/i, "dotprompt"],
  [/\.prompt\.ya?ml$/i, "prompt-yml"],
  [/\.prompt\.(md|txt)$/i, "text"],
];

const ROLE = "(?:system|developer|user|assistant|human|ai)";
const COMMENTS = String.raw`^\uFEFF?(?:[ \t]*(?:#.*|---)?\r?\n)*[ \t]*`;
/** What a list of messages starts with, in JSON and in YAML. */
const LIST = new RegExp(
  String.raw`${COMMENTS}(?:(?:\[\s*\{|- +\{?)\s*(?:"content"\s*:|["']?role["']?\s*:\s*["']?${ROLE}["']?\s*[,\n])|[[-]\s*\[\s*["']${ROLE}["']\s*,)`,
);
/** In a text file, these may as well be a list in Markdown, or an example. */
const DATA_LIST = new RegExp(
  String.raw`${COMMENTS}(?:\[\s*\{|- )(?:\s*["']?${ROLE}["']?\s*:|[^]*?["'\s]role["']?\s*:\s*["']?${ROLE}\b)`,
);
const YAML_BODY = new RegExp(
  String.raw`${COMMENTS}(?=[\w-]+:)(?:\w[\w-]*:.*\r?\n|[ \t#-].*\r?\n|\r?\n)*?messages:`,
);
const JSON_BODY = /^\s*\{\s*(?:"[^]*)?"messages"\s*:\s*\[[^]*\}\s*$/;
const YAML_KEYS = /^[\w-]+(?=:)/gm;
const GEMINI_PARTS = /\bparts["']?\s*:[\s[{"'-]*(?:text|inline_?data|file_?data)\b/i;
const INPUT_TURNS = new RegExp(
  String.raw`\binput"?\s*:\s*[[-][^]*?\brole["']?\s*:\s*["']?${ROLE}\b`,
);
const GITHUB_KEY = /(?:^|")(?:testData|evaluators|modelParameters|responseFormat)"?\s*:/m;

/** Undefined where the name alone does not make it a prompt. A suite may name any file. */
export function promptFormatOf(name: string): PromptFormat | undefined {
  return ENDINGS.find(([ending]) => ending.test(name))?.[1];
}

export function isJinjaName(name: string): boolean {
  return /\.(j2|jinja2?)$/i.test(name);
}

export function isDataName(name: string): boolean {
  return /\.(json|ya?ml)$/i.test(name);
}

/** The format of a file that is used as a prompt. Where its name does not tell, its text does. */
export function formatOfPrompt(name: string, text: string): PromptFormat {
  const named = promptFormatOf(name);
  if (named === "prompt-yml" && /^template:/m.test(text) && !/^messages:/m.test(text))
    return "config";
  if (named && named !== "text") return named;
  const isData = isDataName(name);
  if (LIST.test(text) || (isData && DATA_LIST.test(text))) return "messages";
  if (isOtherBody(text, isData)) return "messages";
  const isBody = isData
    ? /^messages:/m.test(text)
    : !text.startsWith("---") && YAML_BODY.test(text);
  if (!(isBody || JSON_BODY.test(text)) || !/\brole["']?\s*:/.test(text)) {
    return isData && isPromptConfig(text) ? "config" : "text";
  }
  return GITHUB_KEY.test(text) ? "prompt-yml" : "messages";
}

/** A request to Gemini, or to OpenAI's Responses API. Other data may have an `input` of turns too. */
function isOtherBody(text: string, isData: boolean): boolean {
  const json = tryParseObject(text.replace(/^\uFEFF/, ""));
  const keys: string[] = json ? Object.keys(json) : (isData && text.match(YAML_KEYS)) || [];
  const has = (pattern: RegExp): boolean => keys.some((key) => pattern.test(key));
  if (keys.includes("messages")) return false;
  if (keys.includes("contents")) {
    return has(/^(system_?instruction|generation_?config)$/i) || GEMINI_PARTS.test(text);
  }
  const isRequest = keys.length === 1 || has(/^(instructions|model|tools)$/);
  return keys.includes("input") && isRequest && INPUT_TURNS.test(text);
}

/** Whether a dataset is one of GitHub's prompt files, whose rows are its own test data. */
export function holdsTestData(name: string, keys: string[]): boolean {
  if (promptFormatOf(name) === "prompt-yml") return true;
  return isDataName(name) && keys.includes("messages") && keys.includes("testData");
}

/** The same, from the file's text. */
export function isOwnPrompt(name: string, text: string): boolean {
  if (!text.includes("testData")) return false;
  const keys = Object.keys(tryParseObject(text) ?? {});
  for (const [, key = ""] of text.matchAll(/^["']?(messages|testData)["']?\s*:/gm)) keys.push(key);
  return keys.includes("testData") && holdsTestData(name, keys);
}
