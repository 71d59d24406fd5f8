import { isObject, type JsonObject } from "../../json";
import { plainName } from "../../text";
import { modelNamed, readParameters } from "../model-settings";
import { compileJinja, plainOrJinja } from "../plain-or-jinja";
import { Mistake, type Place, type PromptText } from "../prompt-text";
import { ROLE_LINE, roleNamed } from "../roles";
import { type Path, Settings } from "../settings";
import type { Filling, WrittenMessage } from "../substitution";
import type { Template } from "../template";
import { readPromptTools } from "../tools";
import { writtenContent } from "../written-parts";

const ROLE_LINES = new RegExp(`^(?=${ROLE_LINE}$)`, "gim");
/** As LangChain calls them. */
const OTHER_ROLES: Record<string, string> = { human: "user", ai: "assistant" };
const NO_PARAMETERS = ["model", "name", "description", "stream"];
/** Where a request has its turns: for most APIs, for Gemini, and for OpenAI's Responses. */
const LISTS = ["messages", "contents", "input"];
/** The rest are plain names. */
const SYSTEM = /^(system(prompt|message|instructions?)?|instructions)$/;
const GEMINI_SETTINGS = /^(generation)?config$/;
const STRINGS = /"(?:[^"\\\n]|\\.)*"/g;
const YAML_LOGIC = /^[ \t]*\{%.*%\}\s*\n[ \t]*- +(?:role|content|system|user|assistant):/m;

/** JSON or YAML that is a list of messages, or the body of a request that holds one. */
export async function parse(file: PromptText): Promise<Template> {
  const settings = readSettings(file);
  const { messages, parameters } = readRequest(settings);
  const filling = await plainOrJinja(file, messages, () => compileEach(file, messages));
  if (!parameters) return filling;

  const model = modelNamed(settings.text("model")?.replace(/^models\//, ""));
  settings.values = parameters;
  const tools = readPromptTools(settings, ["parameters"]);
  const sent = Object.entries(parameters).filter(([key]) => !NO_PARAMETERS.includes(key));
  const params = readParameters(settings, [], undefined, Object.fromEntries(sent));
  return { ...filling, model, tools, params };
}

/** The messages in the order in which they are sent, and whatever else a request's body holds. */
export function readRequest(settings: Settings): {
  messages: WrittenMessage[];
  parameters?: JsonObject;
} {
  const list = LISTS.find((key) => key in settings.values);
  if (!list) return { messages: readMessages(settings, []) };

  const keys = Object.keys(settings.values).filter((key) => key !== list);
  const paths = keys.flatMap((key) =>
    list === "contents" && GEMINI_SETTINGS.test(plainName(key))
      ? Object.keys(settings.map(key)).map((inner) => [key, inner])
      : [[key]],
  );
  const system: WrittenMessage[] = [];
  const parameters: JsonObject = {};
  for (const path of paths) {
    const key = path.at(-1) ?? "";
    const value = settings.get(...path);
    if (!SYSTEM.test(plainName(key))) parameters[key] = value;
    else if (value) system.push(readContent(settings, "system", path));
  }
  return { messages: [...system, ...readMessages(settings, [list])], parameters };
}

function readSettings(file: PromptText): Settings {
  try {
    return new Settings(file, 0, file.text.length, "map or list");
  } catch (error) {
    const offset = /^\s*[[{]/.test(file.text)
      ? file.text.replace(STRINGS, (text) => " ".repeat(text.length)).indexOf("{%")
      : file.text.search(YAML_LOGIC);
    if (offset < 0) throw error;
    throw new Mistake(
      file.placeOf(offset),
      "Jinja is read only inside a message's content, and cannot add messages to a list. Write the prompt in a .md file, where a line {{turn.role}}: in a loop opens each turn.",
    );
  }
}

export function readMessages(settings: Settings, path: Path): WrittenMessage[] {
  const list = path.length === 0 ? Object.values(settings.values) : settings.get(...path);
  if (!Array.isArray(list) || list.length === 0) {
    const message = 'This prompt needs "messages": a list in which each has a role and a content.';
    throw new Mistake(settings.placeOf(...path), message);
  }
  return list.map((_message, index) => readMessage(settings, [...path, index]));
}

/** It is `{ role, content }`, a pair of them, or `{ user: "…" }`. */
function readMessage(settings: Settings, at: Path): WrittenMessage {
  const item = settings.get(...at);
  const keys = isObject(item) ? Object.keys(item) : [];
  const isGemini = keys.includes("parts");
  const [roleKey, contentKey] = Array.isArray(item)
    ? [0, 1]
    : ["role", isGemini ? "parts" : "content"];
  const short = keys.length === 1 && roleNamed(keys[0]) ? keys[0] : undefined;
  const name = short ?? settings.text(...at, roleKey) ?? (isGemini ? "user" : "");
  const role = roleNamed(name) ?? roleNamed(OTHER_ROLES[name]);
  if (!role) {
    const message = "This message needs a role: system, user or assistant.";
    throw new Mistake(settings.placeOf(...at, roleKey), message);
  }
  const call = keys.find((key) => key === "tool_calls" || key === "function_call");
  if (call && settings.get(...at, call) !== null) {
    const message = "A prompt's messages cannot hold tool calls. Remove this one.";
    throw new Mistake(settings.placeOf(...at, call), message);
  }
  if (settings.text(...at, "name")) {
    const message = `A message's "name" is not sent. If the model needs it, write it in the content.`;
    settings.warn([...at, "name"], message);
  }
  return readContent(settings, role, [...at, short ?? contentKey]);
}

function readContent(settings: Settings, role: WrittenMessage["role"], at: Path): WrittenMessage {
  // Gemini's `systemInstruction` has `parts`, which may be a single one.
  const path = [...at];
  for (const key of ["parts", "text"]) if (key in settings.map(...path)) path.push(key);
  const content = writtenContent(settings, path);
  if (content === undefined) {
    const message = 'This message needs text as its content. Quote it, as in content: "{{input}}".';
    throw new Mistake(settings.placeOf(...path), message);
  }
  return { role, content, offset: settings.offsetOf(...path), path };
}

/** Each message is a template of its own, so that no value and no logic reaches the list itself. */
export async function compileEach(file: PromptText, messages: WrittenMessage[]): Promise<Filling> {
  const parts: (Filling & { message: WrittenMessage; shift: number })[] = [];
  for (const message of messages) {
    const [firstLine = ""] = message.content.trimStart().split(/[\n"'\\]/);
    const offset = Math.max(message.offset, file.text.indexOf(firstLine, message.offset));
    // Here a line such as `user:` is text.
    const text = message.content.replace(ROLE_LINES, '{{ "" }}') || '{{ "" }}';
    const shift = file.placeOf(offset).column - 1;
    parts.push({ ...(await compileJinja(file, { text, offset })), message, shift });
  }
  const shifted = (place: Partial<Place>, shift: number): number => (place.column ?? 1) + shift;
  return {
    variables: parts.flatMap(({ variables, shift }) =>
      variables.map((one) => ({
        ...one,
        column: shifted(one, shift),
        endColumn: one.endColumn + shift,
      })),
    ),
    render(row) {
      const rendered = [];
      for (const { message, shift, ...part } of parts) {
        const result = part.render(row);
        if ("fault" in result) {
          return { fault: { ...result.fault, column: shifted(result.fault, shift) } };
        }
        const written = result.messages.filter(({ content }) => content !== "");
        rendered.push(...written.map((one) => ({ ...one, role: message.role })));
      }
      return { messages: rendered };
    },
  };
}
