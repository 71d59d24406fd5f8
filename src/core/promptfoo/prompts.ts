// A config's prompts, as templates that send what promptfoo sends.

import { parse as parseYamlText } from "yaml";
import { messageOf } from "../errors";
import { asText, isObject, type JsonObject, tryParse } from "../json";
import type { Message } from "../models/model";
import type { Rendered, RenderFault, Template } from "../prompts/template";
import { type Config, type Entry, FILE, withoutScheme } from "./config";
import { fill, fillIfWhole, mapTexts } from "./nunjucks";
import type { Test } from "./test";

export interface ConfigPrompt {
  /** From the config's folder. The config's own name for a prompt that is written in it. */
  file: string;
  /** Tells it from the file's other prompts. Absent where it is the whole file. */
  part?: string;
  label?: string;
  /** The whole file, or the part's own text. */
  text: string;
  /** What is filled in. */
  source: string;
  entry: Entry;
}

const ENDING = /\.(txt|md|j2|jsonl?|ya?ml|csv|py|[cm]?[jt]s|sh)(:\w+)?$/;

export async function readPrompts({ root, providers }: Config): Promise<ConfigPrompt[]> {
  const written = root.at("prompts");
  const listed = written.isGiven || !providers.isGiven ? written : providers.with("{{prompt}}");
  // A map gives each file a label.
  const entries = isObject(listed.value)
    ? listed.keys.map((id) => listed.at(id).with({ id, label: listed.at(id).value }))
    : listed.items;
  const prompts: ConfigPrompt[] = [];
  for (const [index, entry] of entries.entries()) {
    const source = isObject(entry.value)
      ? (entry.at("raw").text() ?? entry.at("id").text())
      : entry.text();
    if (!source)
      throw entry.error("This prompt is empty. Write its text, or name its file with file://.");
    if (/^(exec:|(portkey|langfuse|helicone):\/\/)/.test(source)) throw notText(entry, source);
    const label = entry.at("label").text();
    if (!source.startsWith(FILE) && (/\s|\{\{/.test(source) || !ENDING.test(source))) {
      prompts.push({
        file: root.file,
        part: label ?? `prompt ${index + 1}`,
        label,
        text: source,
        source,
        entry,
      });
      continue;
    }
    const paths = await entry.paths(source);
    for (const file of paths)
      prompts.push(...(await promptsIn(file, entry, paths.length > 1 ? undefined : label)));
  }
  return prompts;
}

function notText(entry: Entry, name: string): Error {
  return entry.error(
    `The prompt ${name} is not read. Save its text as a .txt, .md, .j2, .json, .jsonl or .yaml file, or add --prompt FILE.`,
  );
}

async function promptsIn(
  file: string,
  entry: Entry,
  label: string | undefined,
): Promise<ConfigPrompt[]> {
  const [, ending] = /\.(txt|md|j2|jsonl?|ya?ml)$/.exec(file) ?? [];
  if (!ending) throw notText(entry, file);
  const text = await entry.read(file);
  let sources = [text];
  if (ending === "txt")
    sources = text
      .replaceAll("\r\n", "\n")
      .split(/^[^\S\n]*---[^\S\n]*$/m)
      .map((part) => part.trim());
  else if (ending === "jsonl") sources = text.split(/\r?\n/);
  else if (ending !== "md" && ending !== "j2") sources = [await asJson(file, text, entry)];
  sources = sources.filter((source) => source !== "");
  if (sources.length === 0) throw entry.error(`${file} is empty. Write the prompt in it.`);
  if (sources.length === 1) return sources.map((source) => ({ file, label, text, source, entry }));
  return sources.map((source, index) => {
    const part = `prompt ${index + 1}`;
    return { file, part, label: label && `${label} ${part}`, text: source, source, entry };
  });
}

/** With the files that it names put in. One that is data only once it is filled stays as it is. */
async function asJson(file: string, text: string, entry: Entry): Promise<string> {
  const data = await entry.data(file).catch(() => undefined);
  if (data === undefined) return text;
  const included = new Map<string, unknown>();
  mapTexts(data, (value) => value.startsWith(FILE) && included.set(value, undefined));
  for (const name of included.keys()) included.set(name, await entry.data(withoutScheme(name)));
  return JSON.stringify(mapTexts(data, (value) => included.get(value) ?? value));
}

type Filling = Pick<Test, "vars" | "prefix" | "suffix">;

/** `onAbsent` is given each variable that is printed, and that a test lacks. */
export function templateOf(prompt: ConfigPrompt, onAbsent: (name: string) => void): Template {
  const { source, entry, file } = prompt;
  const { env, root } = entry.config;
  const line = file === root.file ? entry.range.line : undefined;

  function filled({ vars, prefix = "", suffix = "" }: Filling): string {
    const whole = prefix + source + suffix;
    const own = { env, ...vars };
    const json = tryParse(whole);
    // Values stay inside their strings, whatever quotes they hold.
    if (json !== undefined)
      return JSON.stringify(
        mapTexts(json, (text) => fill(text, own, onAbsent)),
        null,
        2,
      );
    const values = Object.entries(vars).map(
      ([name, value]) => [name, filledVariable(value, own)] as const,
    );
    return fillIfWhole(whole, { env, ...Object.fromEntries(values) }, onAbsent);
  }

  function text(test: Filling): string | { fault: RenderFault } {
    try {
      return filled(test);
    } catch (error) {
      return { fault: { message: `cannot fill the prompt: ${messageOf(error)}`, line } };
    }
  }

  function messages(test: Filling): Rendered {
    const made = text(test);
    const read = typeof made === "string" ? messagesIn(made) : made;
    return "fault" in read ? { fault: { ...read.fault, line } } : read;
  }
  return { variables: [], ofTest: { text, messages }, render: (vars) => messages({ vars }) };
}

/** A variable is a template too, unless it names one that the test lacks. */
function filledVariable(value: unknown, vars: JsonObject): unknown {
  if (typeof value !== "string") return value;
  const names = [
    ...value.matchAll(/\{\{\s*([a-z_]\w*)|\{%\s*(?:if|for\s+\w+\s+in)\s+([a-z_]\w*)/gi),
  ];
  const isOwn = names.every(([, printed, tested = ""]) => Object.hasOwn(vars, printed ?? tested));
  return isOwn ? fillIfWhole(value, vars) : value;
}

const ROLES = new Map<unknown, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
]);
const LOOKS_LIKE_JSON = /^(\{[^]*\}|\[\s*(["{[\d-]|true|false|null)[^]*\])$/;

/** A list of messages in JSON or YAML is a chat, and any other text is what the user says. */
function messagesIn(text: string): Rendered {
  const isYaml = text.trim().startsWith("- role:");
  const data = isYaml ? yamlIn(text) : tryParse(text);
  if (data === undefined && (isYaml || LOOKS_LIKE_JSON.test(text.trim()))) {
    const message =
      "makes a prompt that looks like JSON or YAML, but is not valid. Write {{ name | dump }} where a value may hold quotes.";
    return { fault: { message, ofRow: true } };
  }
  if (!Array.isArray(data) || !data.some((one) => isObject(one) && "role" in one))
    return { messages: [{ role: "user", content: text }] };
  const messages = data.map(textMessage);
  if (messages.every((one) => one !== undefined)) return { messages };
  const message =
    "makes a message that has more than a role and text, such as an image or a tool call. Write it as a prompt file of JudgeLens, and add --prompt FILE.";
  return { fault: { message } };
}

function textMessage(written: unknown): Message | undefined {
  const { role: name, content, ...rest } = isObject(written) ? written : ({} as JsonObject);
  const role = ROLES.get(name);
  const parts = [content]
    .flat()
    .map((part: unknown) => (isObject(part) && part.type === "text" ? part.text : part));
  const isText = parts.every((part) => part !== undefined && typeof part !== "object");
  return role && isText && Object.keys(rest).length === 0
    ? { role, content: parts.map(asText).join("\n") }
    : undefined;
}

function yamlIn(text: string): unknown {
  try {
    return parseYamlText(text, { logLevel: "error" });
  } catch {
    return undefined;
  }
}
