import { readTurns, type Turn } from "../datasets/shapes/reading/messages";
import { stepsOf, callIdOf } from "../datasets/shapes/reading/steps";
import { tryParseObject } from "../json";
import { withIds } from "../models/message-parts";
import type { Message } from "../models/model";

const USABLE_ID = /^[\w-]{1,40}$/;

/**
 * Makes real calls and results of those that a row's conversation holds as text. `written` has
 * what each message was read from. No API takes a call without its result, so that stays text.
 */
export function withEarlierCalls(messages: Message[], written: unknown[] = []): Message[] {
  const turns = written.map((source) => readTurns([source])?.[0]);
  const made: Message[] = [];
  for (let index = 0; index < messages.length;) {
    const round = roundAt(turns, index);
    const real = round && asMessages(round, made);
    made.push(...(real ?? messages.slice(index, index + 1)));
    index += real ? round.length : 1;
  }
  return made;
}

/** The turns that make calls, and those that answer them. */
function roundAt(turns: (Turn | undefined)[], start: number): Turn[] | undefined {
  const round: Turn[] = [];
  for (const part of ["calls", "results"] as const) {
    for (let turn; (turn = turns[start + round.length])?.[part].length;) round.push(turn);
    if (round.length === 0) return undefined;
  }
  return round;
}

function asMessages(round: Turn[], earlier: Message[]): Message[] | undefined {
  const steps = stepsOf(round.map((turn) => ({ ...turn, text: "" })));
  const ids = round.flatMap(({ calls }) => calls.map(callIdOf));
  const isWhole = steps.every(
    ({ tool, arguments: given = "", result, error }) =>
      tool && tryParseObject(given.trim() || "{}") && (result ?? error) !== undefined,
  );
  // Few APIs take an image in a result, so such a round stays text with its images in place.
  if (!isWhole || round.some(({ media }) => media.length > 0)) return undefined;

  const calls = steps.map(({ tool = "", arguments: given = "" }, index) => {
    const id = ids[index];
    const isUsable = typeof id === "string" && USABLE_ID.test(id);
    return { id: isUsable ? id : "", name: tool, arguments: given.trim() || "{}" };
  });
  const toolCalls = withIds(calls, earlier);
  const textOf = (part: "calls" | "results"): string =>
    round.flatMap((turn) => (turn[part].length > 0 && turn.text) || []).join("\n");
  const results = steps.map(({ result, error = "" }, index): Message => {
    return { role: "tool", content: result ?? error, toolCallId: toolCalls[index]?.id };
  });
  // Anthropic's users may speak in the message that holds the results.
  const said: Message[] = textOf("results") ? [{ role: "user", content: textOf("results") }] : [];
  return [{ role: "assistant", content: textOf("calls"), toolCalls }, ...results, ...said];
}

/** A request's message as a row's input holds it, for the judge to read. */
export function withCallsAsText({ toolCalls, toolCallId, resend, ...message }: Message): Message {
  if (!toolCalls) return message;
  const called = JSON.stringify({ tool_calls: toolCalls });
  return { ...message, content: message.content ? `${message.content}\n${called}` : called };
}
