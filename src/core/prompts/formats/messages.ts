import { isObject } from "../../json";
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
const NO_PARAMETERS = ["messages", "model", "name", "description", "stream"];

/** JSON or YAML that is a list of messages, or the body of a request that holds one. */
export async function parse(file: PromptText): Promise<Template> {
  const settings = new Settings(file, 0, file.text.length, "map or list");
  const isBody = "messages" in settings.values;
  const messages = readMessages(settings, isBody ? ["messages"] : []);
  const filling = await plainOrJinja(file, messages, () => compileEach(file, messages));
  if (!isBody) return filling;
  const model = modelNamed(settings.text("model"));
  const tools = readPromptTools(settings, ["parameters"]);
  const parameters = Object.entries(settings.values).filter(
    ([key]) => !NO_PARAMETERS.includes(key),
  );
  settings.values = Object.fromEntries(parameters);
  return { ...filling, model, tools, params: readParameters(settings, []) };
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
  const [roleKey, contentKey] = Array.isArray(item) ? [0, 1] : ["role", "content"];
  const short = keys.length === 1 && roleNamed(keys[0]) ? keys[0] : undefined;
  const name = short ?? settings.text(...at, roleKey) ?? "";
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
  const path = [...at, short ?? contentKey];
  const content = writtenContent(settings, path);
  if (content === undefined) {
    const message = 'This message needs text as its content. Quote it, as in content: "{{input}}".';
    throw new Mistake(settings.placeOf(...path), message);
  }
  return { role, content, offset: settings.offsetOf(...path) };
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
