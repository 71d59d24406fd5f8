import type { ChatMessage, RowContent } from "../../row";
import type { RowView } from "../shape";
import { structured } from "./literal";
import { readTurns, textOf, toMessages } from "./messages";
import { isBlank, isList, isTextList } from "./values";

/** Puts a row's system prompt and earlier turns before its input, and gives the names that it used. */
export function addPreamble(content: RowContent, row: RowView): string[] {
  const { input } = content;
  if (input === undefined) return [];
  const system = row.free("system", "system_prompt", "system_message", "system_instruction");
  const history = row.free("history", "chat_history", "conversation_history");
  if (!system && !history) return [];

  const earlier = history && readHistory(structured(history.value));
  const used = [system, earlier && history].flatMap((found) => found?.path ?? []);
  for (const name of used) row.take(name);
  // A blank input stays blank, so that it is reported.
  if (isBlank(input)) return used;

  const asked = typeof input === "string" ? [{ role: "user", content: input }] : input;
  const messages = [...(earlier ?? []), ...asked];
  const rules = textOf(system?.value);
  const repeated = messages[0]?.role === "system" && messages[0].content === rules;
  if (!isBlank(rules) && !repeated) messages.unshift({ role: "system", content: rules });
  if (messages.length > asked.length) content.input = messages;
  return used;
}

/** Messages, or Alpaca's pairs of a question and its answer. */
function readHistory(history: unknown): ChatMessage[] | undefined {
  if (isBlank(history)) return [];
  const turns = readTurns(history);
  if (turns) return toMessages(turns);
  if (!isList(history) || !history.every(isTextList)) return undefined;
  if (history.some((pair) => pair.length !== 2)) return undefined;
  return history
    .flat()
    .map((content, index) => ({ role: index % 2 ? "assistant" : "user", content }));
}
