import { joinPieces, type Piece, piecesOf } from "../../../images/image";
import { asText, isObject, type JsonObject } from "../../../json";
import type { ChatMessage } from "../../row";
import { isBlank, isList, keyOf, listOf, member } from "./values";
import { plainMessage } from "./dialects";
import { structured } from "./literal";
import { listedImages, type Media, readMedia, textIn } from "./media";

/** A message of any vendor's dialect. */
export interface Turn {
  role: string;
  /** A part that is not text is named in it, as in `[image_url]`. */
  text: string;
  /** The same, with each image in its place. */
  pieces: Piece[];
  /** Every part that is not text, also in a tool's result. */
  media: Media[];
  /** The types of the parts that are read as their JSON. */
  unread: string[];
  calls: unknown[];
  results: ToolResult[];
  source: JsonObject;
}

interface ToolResult {
  id: unknown;
  text: string;
  pieces: Piece[];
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
const CALL_ITEMS = new Set<unknown>(["tool_use", "tool_call", "tool-call", "function_call"]);
const RESULT_ITEMS = new Set<unknown>([
  "tool_result",
  "tool-result",
  "function_call_output",
  "tool_call_response",
]);
const THOUGHTS = new Set<unknown>(["thinking", "redacted_thinking", "reasoning"]);
const MEDIA = /image|audio|video|file|document/;
const PART_MARKS = [
  "type",
  "text",
  "function_call",
  "function_response",
  "tool_use",
  "tool_result",
  "inline_data",
  "file_data",
];

/** Undefined unless the value is a list of messages. */
export function readTurns(value: unknown): Turn[] | undefined {
  if (!isList(value) || value.length === 0) return undefined;
  const turns: Turn[] = [];
  for (const item of value) {
    const turn = isObject(item) ? readTurn(plainMessage(item)) : undefined;
    if (!turn) return undefined;
    turns.push(turn);
  }
  return turns;
}

function readTurn(source: JsonObject): Turn | undefined {
  const turn = emptyTurn(source);
  const { type } = source;
  const speaker = member(source, "role", "from", "speaker", "type") ?? impliedSpeaker(source);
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
  addImages(turn, source.images);
  if (turn.role === "tool" && turn.results.length === 0) {
    return {
      ...turn,
      text: "",
      pieces: [],
      // A tool may return a list of any records.
      unread: [],
      results: [
        {
          id: member(source, "tool_call_id"),
          text: turn.text,
          pieces: turn.pieces,
          failed: isMarkedFailed(source),
        },
      ],
    };
  }
  return turn;
}

function emptyTurn(source: JsonObject = {}): Turn {
  return {
    role: "assistant",
    text: "",
    pieces: [],
    media: [],
    unread: [],
    calls: [],
    results: [],
    source,
  };
}

/** Gemini lets a request leave out the user's role. */
function impliedSpeaker({ parts, ...others }: JsonObject): string | undefined {
  const hasParts = isList(parts) && parts.every((part) => isObject(part) && isPart(part));
  return hasParts && parts.length > 0 && Object.keys(others).length === 0 ? "user" : undefined;
}

function addImages(turn: Turn, listed: unknown): void {
  const images = listedImages(listed);
  if (images.length === 0) return;
  turn.media.push(...images);
  let from = 0;
  const placed = images.map(({ at = Infinity, ...image }) => {
    from = Math.max(from, Math.min(at || 0, turn.text.length));
    return { ...image, at: from };
  });
  turn.pieces = turn.pieces.every((piece) => typeof piece === "string")
    ? piecesOf({ content: turn.text, images: placed })
    : [...turn.pieces, ...placed];
}

function withBody(turn: Turn, body: unknown): Turn {
  const parts = isList(body) && body.every(isPart) ? body : [asText(body ?? "")];
  const read = parts.flatMap((part) => readPart(part, turn) ?? []);
  const named = (part: string | Media): string =>
    typeof part === "string" ? part : `[${part.part}]`;
  turn.text = read.map(named).join("\n");
  turn.pieces = read.map((part) =>
    typeof part !== "string" && "url" in part ? part : named(part),
  );
  // Anthropic and Gemini send a tool's result in the user's name.
  if (turn.results.length > 0 && isBlank(turn.text)) turn.role = "tool";
  return turn;
}

function isPart(part: unknown): boolean {
  return typeof part === "string" || (member(part, ...PART_MARKS) ?? readMedia(part)) !== undefined;
}

/** Gives a part's text or media, or adds its call or result to the turn. */
function readPart(part: unknown, turn: Turn): string | Media | undefined {
  if (!isObject(part)) return asText(part);
  if (THOUGHTS.has(part.type) || part.thought === true) return undefined;
  const call = CALL_ITEMS.has(part.type) ? part : member(part, "function_call", "tool_use");
  const result = RESULT_ITEMS.has(part.type)
    ? part
    : member(part, "function_response", "tool_result");
  if (call !== undefined) {
    turn.calls.push(member(call, "tool_call") ?? call);
  } else if (result !== undefined) {
    const body = member(result, "content", "output", "response", "tool_result", "result");
    // Vercel's AI SDK wraps a result in its `type` and `value`.
    const wrapped = part.type === "tool-result" && keyOf(body, "type") ? body : undefined;
    const { text, pieces, media } = withBody(emptyTurn(), member(wrapped, "value") ?? body);
    turn.media.push(...media);
    turn.results.push({
      id:
        member(result, "tool_use_id", "call_id", "tool_call_id", "id") ??
        member(turn.source, "tool_call_id"),
      text,
      pieces,
      failed: isMarkedFailed(result) || /^error-/.test(String(member(wrapped, "type"))),
    });
  } else {
    return readContent(part, turn);
  }
  return undefined;
}

function readContent(part: JsonObject, turn: Turn): string | Media {
  const text = textIn(part.type === "refusal" ? { text: part.refusal } : part);
  // A table of parts has a text in every one.
  const media = text ? undefined : readMedia(part);
  if (media) turn.media.push(media);
  const known = media ?? text;
  if (known !== undefined) return known;
  const type = asText(part.type ?? Object.keys(part)[0]);
  turn.unread.push(type);
  return typeof part.type === "string" && MEDIA.test(type) ? `[${type}]` : asText(part);
}

export function isMarkedFailed(result: unknown): boolean {
  return member(result, "is_error") === true || member(result, "status") === "error";
}

/** The text of a message's content, which may come in parts. */
export function textOf(body: unknown): string {
  return withBody(emptyTurn(), body).text;
}

/** Calls and results stay in the conversation, so that the judge sees what the model saw. */
export function toMessages(turns: Turn[]): ChatMessage[] {
  return turns.map(({ role, text, pieces: own, media, calls, results }) => {
    const called = calls.length > 0 ? asText({ tool_calls: calls }) : "";
    const pieces = media.some((one) => "url" in one)
      ? [...results.flatMap((result) => result.pieces), ...own]
      : [...results.map((result) => result.text), text];
    return {
      role,
      ...joinPieces(
        [...pieces, called].filter((piece) => piece !== ""),
        "\n",
      ),
    };
  });
}
