import { isObject } from "../../json";
import { structured } from "./reading/literal";
import { readTurns, type Turn } from "./reading/messages";
import { splitPair } from "./reading/transcript";
import { member } from "./reading/values";
import type { Claims, Shape } from "./shape";

const CHOSEN = ["chosen", "chosen_response", "response_chosen", "preferred_output"];
const REJECTED = ["rejected", "rejected_response", "response_rejected", "non_preferred_output"];
const SPEAKER = /(?:^|\n\n)(Human|Assistant): ?/;

/** The chosen answer is B, the candidate, and the row's label says that it is the better one. */
export const chosenRejected: Shape = {
  name: "Chosen and rejected",
  signs: CHOSEN,
  read(row) {
    const chosen = row.find(...CHOSEN);
    const rejected = chosen && row.find(...REJECTED);
    if (!chosen || !rejected || row.map.output !== undefined) return undefined;
    // Sides that the suite assigns otherwise would make the label wrong.
    const { output_a: a = rejected.path, output_b: b = chosen.path } = row.map;
    if (a !== rejected.path || b !== chosen.path) return undefined;

    const [first, second] = [turnsOf(rejected.value), turnsOf(chosen.value)];
    const pair = first && second && splitPair(first, second);
    const claims: Claims = {
      output_a: row.settle(rejected, pair?.restA),
      output_b: row.settle(chosen, pair?.restB),
      label: row.settle(chosen, "b"),
    };
    // OpenAI's input is a whole request.
    const request = row.find("input");
    const messages = member(request?.value, "messages");
    if (request && readTurns(messages)) claims.input = row.settle(request, messages);
    if (pair?.input) {
      const path = `${chosen.path} + ${rejected.path}`;
      claims.input = { path, value: pair.input, settled: true };
      // A copy of the chosen conversation.
      row.hide("messages");
    }
    return claims;
  },
};

/** Messages, one message, or a transcript of "Human:" and "Assistant:" paragraphs. */
function turnsOf(side: unknown): Turn[] | undefined {
  const value = structured(side);
  if (typeof value !== "string") return readTurns(isObject(value) ? [value] : value);
  const [before, ...pieces] = value.split(SPEAKER);
  if (before?.trim() !== "") return undefined;
  const messages = [];
  for (let at = 0; at < pieces.length; at += 2) {
    messages.push({ role: pieces[at], content: pieces[at + 1] });
  }
  return readTurns(messages);
}
