// An API's whole response, in which the model's reply stands beside ids and counts of tokens.

import { isObject } from "../../../json";
import { structured } from "./literal";
import { readTurns } from "./messages";
import { isList, listOf, member } from "./values";

/** The messages of each reply that a response holds. Undefined for any other value. */
export function repliesIn(response: unknown): unknown[][] | undefined {
  if (!isObject(response)) return undefined;
  if (response.object === "response" && isList(response.output)) return [response.output];
  const listed = member(response, "choices", "candidates", "generations");
  if (!isList(listed) || listed.length === 0) return undefined;
  // A model's own JSON may have a list of choices with a text each.
  const isCompletion = response.object === "text_completion" || "llm_output" in response;
  const replies = listed.flat().map((choice) => {
    const message = member(choice, "message", "content");
    const text = member(choice, "text");
    if (isObject(message)) return ["parts" in message ? { role: "model", ...message } : message];
    return isCompletion && typeof text === "string" ? [{ role: "assistant", content: text }] : [];
  });
  return replies.every((reply) => readTurns(reply)) ? replies : undefined;
}

/** An input's messages, also where it is a graph's state that holds nothing else. */
export function askedMessages(value: unknown): unknown {
  const state = structured(value);
  const messages = isObject(state) && Object.keys(state).length === 1 ? state.messages : undefined;
  return readTurns(messages) ? messages : spelledMessages(value);
}

/**
 * The messages that a text spells, as logs keep them; any other value as it is. A model may also
 * answer in JSON that has a `type` and a `text`, so a message must have a `role`.
 */
export function spelledMessages(value: unknown): unknown {
  const spelled = structured(value);
  if (spelled === value) return value;
  const isMessage = (item: unknown): boolean =>
    /^(user|assistant)$/.test(String(member(item, "role"))) ||
    (member(item, "type") === "function_call" && member(item, "call_id") !== undefined);
  const items = listOf(spelled);
  return items.some(isMessage) && readTurns(items) ? items : value;
}
