import { structured } from "./reading/literal";
import { readTurns } from "./reading/messages";
import { transcriptClaims } from "./reading/transcript";
import type { Claims, RowView, Shape } from "./shape";

const NAMES = ["messages", "conversation", "dialogue", "dialog", "transcript", "contents"];

export const chat: Shape = {
  name: "Chat transcript",
  signs: NAMES,
  read: (row) => readChat(row, NAMES),
};

export const shareGpt: Shape = {
  name: "ShareGPT",
  signs: ["conversations"],
  read: (row) => readChat(row, ["conversations"]),
};

/** Reads the first of these fields that holds messages. */
export function readChat(row: RowView, names: string[]): Claims | undefined {
  for (const name of names) {
    const found = row.find(name);
    const turns = found && readTurns(structured(found.value));
    if (!found || !turns) continue;
    row.take(found.path);
    // Many sets repeat the opening question beside the conversation.
    const prompt = row.free("prompt", "question", "instruction");
    const repeats = prompt?.value === null || turns.some(({ text }) => text === prompt?.value);
    if (prompt && repeats) row.take(prompt.path);
    return transcriptClaims(turns, found.path);
  }
  return undefined;
}
