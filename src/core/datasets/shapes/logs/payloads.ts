// What a log keeps of a request and of its reply.

import { isObject, type JsonObject } from "../../../json";
import { repliesIn } from "../reading/envelopes";
import { structured } from "../reading/literal";
import { bareParts } from "../reading/media";
import { readTurns, textOf } from "../reading/messages";
import { isBlank, isList, isTextList, keyOf, listOf, member } from "../reading/values";
import { splitAtServerTools } from "./logged-parts";

const BODIES = ["messages", "contents", "input", "prompt", "prompts"];
const SYSTEM = ["system", "instructions", "system_instruction"];

export interface Request {
  /** Text, or messages. */
  input: unknown;
  system?: unknown;
  tools?: unknown;
  model?: unknown;
}

/** A text, messages, or the body of a request to any of the usual APIs. Undefined for any other. */
export function readRequest(written: unknown): Request | undefined {
  const value = structured(written);
  const messages = readMessages(value);
  if (messages) return withoutDefinitions(messages);
  if (typeof value === "string") return isCutShort(value) ? undefined : { input: value };
  if (isTextList(value) && value.length === 1) return { input: value[0] };

  const body = member(value, ...BODIES);
  const isText = typeof body === "string" && !readMessages(structured(body));
  const inner = isText ? { input: body } : !isBlank(body) && readRequest(body);
  if (!inner) return undefined;
  const config = member(value, "config");
  return {
    input: inner.input,
    system: member(value, ...SYSTEM) ?? member(config, ...SYSTEM) ?? inner.system,
    tools: member(value, "tools", "functions") ?? member(config, "tools") ?? inner.tools,
    model: member(value, "model"),
  };
}

/** LangChain sends a batch of one conversation, and lets a message be a pair of role and text. */
export function readMessages(value: unknown): unknown[] | undefined {
  const [first, ...more] = listOf(value);
  const isPair = (item: unknown): item is string[] =>
    isTextList(item) &&
    item.length === 2 &&
    /^(system|user|human|ai|assistant)$/.test(item[0] ?? "");
  const items = isList(first) && more.length === 0 && !isPair(first) ? first : listOf(value);
  const messages = items.map((item) => (isPair(item) ? { role: item[0], content: item[1] } : item));
  if (readTurns(messages)) return messages.flatMap(splitAtServerTools);
  const parts = bareParts(value) ?? textParts(value);
  return parts && [{ role: "user", content: parts }];
}

/** The content of a message, with no message around it. */
function textParts(value: unknown): unknown[] | undefined {
  const isText = (part: unknown): boolean =>
    /^(input_|output_)?text$/.test(String(member(part, "type")));
  return isList(value) && value.some(isText) && value.every((part) => keyOf(part, "type"))
    ? value
    : undefined;
}

/** Langfuse's handler for LangChain lists each tool's definition as a message. */
function withoutDefinitions(messages: unknown[]): Request {
  const isDefinition = (message: unknown): boolean =>
    member(message, "role") === "tool" &&
    member(message, "tool_call_id") === undefined &&
    member(member(message, "content"), "function", "input_schema") !== undefined;
  const tools = messages.filter(isDefinition).map((message) => member(message, "content"));
  const input = messages.filter((message) => !isDefinition(message));
  return { input, tools: tools.length > 0 ? tools : undefined };
}

/** Tracers limit the length of an attribute, and a spreadsheet that of a cell. */
export function isCutShort(text: string): boolean {
  const opensMessages = /^\s*[[{][^]{0,200}?["'](role|parts|messages|choices)["']\s*:/;
  return opensMessages.test(text) && structured(text) === text;
}

/** Puts a request's system prompt before its messages. */
export function withSystem(input: unknown, written: unknown): unknown {
  const spelled = structured(written);
  const parts = member(spelled, "parts") ?? spelled;
  const isParts =
    isList(parts) && parts.every((part) => !isObject(part) || keyOf(part, "type", "text"));
  const content = textOf(isParts ? parts : written);
  if (isBlank(content) || isBlank(input)) return input;
  const messages = isList(input) ? input : [{ role: "user", content: input }];
  const isRepeated = readTurns(messages)?.some(
    ({ role, text }) => role !== "user" && text === content,
  );
  return isRepeated ? messages : [{ role: "system", content }, ...messages];
}

/** The messages of each reply, where a model was asked for several. Undefined without messages. */
export function readReplies(written: unknown): unknown[][] | undefined {
  const value = structured(written);
  const replies = repliesIn(value);
  if (replies) return replies.map((reply) => reply.flatMap(splitAtServerTools));
  const parts = textParts(value);
  if (parts) return [splitAtServerTools({ role: "assistant", content: parts })];
  // Vercel's AI SDK records a reply that only asks for tools as the list of its calls.
  const isCall = (item: unknown): boolean =>
    keyOf(item, "tool_call_id") !== undefined &&
    keyOf(item, "tool_name") !== undefined &&
    keyOf(item, "role", "output", "result") === undefined;
  if (isList(value) && value.length > 0 && value.every(isCall)) {
    return [[{ role: "assistant", tool_calls: value }]];
  }
  // A graph returns its whole state, and an agent the whole conversation.
  const messages = readMessages(
    member(value, "messages", "message") ?? wrappedReply(value) ?? value,
  );
  const turns = readTurns(messages);
  if (!messages || !turns) return undefined;
  const reply = messages.slice(turns.findLastIndex(({ role }) => role === "user") + 1);
  if (reply.length === 0) return undefined;
  const isChoice = ({ source, calls }: { source: JsonObject; calls: unknown[] }): boolean =>
    source.finish_reason !== undefined && calls.length === 0;
  return turns.every(isChoice) ? reply.map((message) => [message]) : [reply];
}

/** Google's ADK has its message under `content`, and Bedrock under `output`. */
function wrappedReply(response: unknown): unknown {
  return [member(response, "content"), member(member(response, "output"), "message")].find((one) =>
    /^(model|assistant)$/.test(String(member(one, "role"))),
  );
}
