// The parts of logged messages that an ordinary message cannot hold.

import { asText, isObject, type JsonObject } from "../../../json";
import { plainMessage } from "../reading/dialects";
import { readTurns } from "../reading/messages";
import { isList, keyOf, listOf, member } from "../reading/values";

/** As Anthropic and OpenTelemetry name the parts of a tool that the provider runs. */
const SERVER_CALL = /^(server_tool_(use|call)|mcp_tool_use)$/;
const SERVER_RESULT = /^(\w+_tool_result|server_tool_call_response)$/;

function partsOf(
  written: unknown,
): { message: JsonObject; key: string; parts: unknown[] } | undefined {
  const message = isObject(written) ? plainMessage(written) : {};
  const key = keyOf(message, "content", "parts") ?? "";
  const parts = message[key];
  return isList(parts) ? { message, key, parts } : undefined;
}

/** One message holds such a tool's call, its result and the answer. This gives a message for each. */
export function splitAtServerTools(written: unknown): unknown[] {
  const listed = partsOf(written);
  if (!listed?.parts.some(serverItem)) return [written];
  const { message, key, parts } = listed;
  const messages: unknown[] = [];
  let from = 0;
  for (const [at, part] of parts.entries()) {
    const item = serverItem(part);
    if (!item) continue;
    if (at > from) messages.push({ role: message.role, [key]: parts.slice(from, at) });
    messages.push(item);
    from = at + 1;
  }
  return from < parts.length ? [...messages, { ...message, [key]: parts.slice(from) }] : messages;
}

function serverItem(part: unknown): JsonObject | undefined {
  const type = String(member(part, "type"));
  const id = member(part, "tool_use_id", "id");
  if (SERVER_CALL.test(type)) {
    const given = member(part, "input", "server_tool_call") ?? {};
    return { type: "tool_call", id, name: member(part, "name"), arguments: asText(given) };
  }
  if (!SERVER_RESULT.test(type)) return undefined;
  const content = asText(member(part, "content", "server_tool_call_response") ?? "");
  return { type: "tool_result", id, content, is_error: member(part, "is_error") };
}

/** Puts `[TYPE]` in place of each part that cannot be read, and gives those types. */
export function markUnread(messages: unknown[]): { marked: unknown[]; unread: string[] } {
  const unread: string[] = [];
  function mark(part: unknown): unknown {
    const [type] = readTurns([{ role: "user", content: [part] }])?.[0]?.unread ?? [];
    if (type === undefined) return part;
    unread.push(type);
    return { type: "text", text: `[${type}]` };
  }
  const marked = messages.map((written) => {
    const listed = partsOf(written);
    if (!listed || !readTurns(listOf(written))?.[0]?.unread.length) return written;
    return { ...listed.message, [listed.key]: listed.parts.map(mark) };
  });
  return { marked, unread };
}
