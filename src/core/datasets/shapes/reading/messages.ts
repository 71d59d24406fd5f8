import { asText, isObject, type JsonObject } from "../../../json";
import type { ChatMessage } from "../../row";
import { isBlank, isList, listOf, member } from "./values";
import { structured } from "./literal";

/** A message of any vendor's dialect. */
export interface Turn {
  role: string;
  text: string;
  calls: unknown[];
  results: ToolResult[];
  source: JsonObject;
}

interface ToolResult {
  id: unknown;
  text: string;
  failed?: boolean;
}

const ROLES = new Map(
  Object.entries({
    user: ["user", "human", "prompter"],
    assistant: ["assistant", "gpt", "chatgpt", "ai", "model", "bot", "agent", "function_call"],
    system: ["system"],
    developer: ["developer"],
    tool: ["tool", "function", "observation", "function_response", "tool_response"],
  }).flatMap(([role, names]) => names.map((name) => [name, role] as const)),
);
const BODIES = ["content", "value", "parts", "text"];
const CALL_ITEMS = new Set<unknown>(["tool_use", "tool_call", "function_call"]);
const RESULT_ITEMS = new Set<unknown>(["tool_result", "function_call_output"]);
const THOUGHTS = new Set<unknown>(["thinking", "redacted_thinking", "reasoning"]);
const MEDIA = /image|audio|video|file|document/;

/** Undefined unless the value is a list of messages. */
export function readTurns(value: unknown): Turn[] | undefined {
  if (!isList(value) || value.length === 0) return undefined;
  const turns: Turn[] = [];
  for (const item of value) {
    const turn = isObject(item) ? readTurn(item) : undefined;
    if (!turn) return undefined;
    turns.push(turn);
  }
  return turns;
}

function readTurn(source: JsonObject): Turn | undefined {
  const turn: Turn = { role: "assistant", text: "", calls: [], results: [], source };
  const { type } = source;
  const speaker = member(source, "role", "from", "speaker", "type");
  if (typeof speaker !== "string") return undefined;
  if (speaker === type && [CALL_ITEMS, RESULT_ITEMS, THOUGHTS].some((kinds) => kinds.has(type))) {
    return withBody(turn, [source]);
  }
  const role = ROLES.get(speaker.toLowerCase());
  const body = member(source, ...BODIES);
  turn.calls = [...listOf(member(source, "tool_calls", "function_call"))];
  // Other records have a role, a type or a sender too, such as an employee or an email.
  if (!role && (source.role !== speaker || !("content" in source))) return undefined;
  if (body === undefined && turn.calls.length === 0 && !("content" in source)) return undefined;
  turn.role = role ?? speaker;
  if (speaker === "function_call") return { ...turn, calls: listOf(structured(body)) };
  withBody(turn, body ?? source.refusal);
  if (turn.role === "tool" && turn.results.length === 0) {
    return {
      ...turn,
      text: "",
      results: [
        { id: member(source, "tool_call_id"), text: turn.text, failed: isMarkedFailed(source) },
      ],
    };
  }
  return turn;
}

function withBody(turn: Turn, body: unknown): Turn {
  if (isList(body) && body.every(isPart)) {
    turn.text = body.flatMap((part) => readPart(part, turn) ?? []).join("\n");
  } else {
    turn.text = asText(body ?? "");
  }
  // Anthropic and Gemini send a tool's result in the user's name.
  if (turn.results.length > 0 && isBlank(turn.text)) turn.role = "tool";
  return turn;
}

function isPart(part: unknown): boolean {
  const marks = ["type", "text", "function_call", "function_response", "inline_data", "file_data"];
  return typeof part === "string" || member(part, ...marks) !== undefined;
}

/** Gives a part's text, or adds its call or result to the turn. */
function readPart(part: unknown, turn: Turn): string | undefined {
  if (!isObject(part)) return asText(part);
  if (THOUGHTS.has(part.type) || part.thought === true) return undefined;
  const call = CALL_ITEMS.has(part.type) ? part : member(part, "function_call");
  const result = RESULT_ITEMS.has(part.type) ? part : member(part, "function_response");
  if (call !== undefined) {
    turn.calls.push(member(call, "tool_call") ?? call);
  } else if (result !== undefined) {
    turn.results.push({
      id: member(result, "tool_use_id", "call_id", "id") ?? member(turn.source, "tool_call_id"),
      text: textOf(member(result, "content", "output", "response", "tool_result")),
      failed: isMarkedFailed(result),
    });
  } else {
    if (typeof part.text === "string") return part.text;
    if (typeof part.type === "string" && MEDIA.test(part.type)) return `[${part.type}]`;
    return member(part, "inline_data", "file_data") ? "[file]" : asText(part);
  }
  return undefined;
}

export function isMarkedFailed(result: unknown): boolean {
  return member(result, "is_error") === true || member(result, "status") === "error";
}

/** The text of a message's content, which may come in parts. */
export function textOf(body: unknown): string {
  return withBody({ role: "", text: "", calls: [], results: [], source: {} }, body).text;
}

/** Calls and results stay in the conversation, so that the judge sees what the model saw. */
export function toMessages(turns: Turn[]): ChatMessage[] {
  return turns.map(({ role, text, calls, results }) => {
    const called = calls.length > 0 ? asText({ tool_calls: calls }) : "";
    const pieces = [...results.map((result) => result.text), text, called];
    return { role, content: pieces.filter((piece) => piece !== "").join("\n") };
  });
}
