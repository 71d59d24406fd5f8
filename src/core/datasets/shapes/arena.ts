import { structured } from "./reading/literal";
import { readTurns } from "./reading/messages";
import { splitPair } from "./reading/transcript";
import type { Claims, Shape } from "./shape";

const WINNERS = new Map<unknown, string>([
  ["model_a", "a"],
  ["model_b", "b"],
  ["tie (bothbad)", "tie"],
  ["tie (inconsistent)", "tie"],
]);

/** Two conversations and a vote, as MT-Bench's judgments and Chatbot Arena have them. */
export const arena: Shape = {
  name: "Paired conversations",
  signs: ["conversation_a"],
  read(row) {
    const a = row.find("conversation_a");
    const b = a && row.find("conversation_b");
    if (!a || !b) return undefined;
    const [first, second] = [readTurns(structured(a.value)), readTurns(structured(b.value))];
    if (!first || !second) return undefined;
    const { input, restA, restB } = splitPair(first, second);
    const claims: Claims = { output_a: row.settle(a, restA), output_b: row.settle(b, restB) };
    if (input) claims.input = { path: `${a.path} + ${b.path}`, value: input, settled: true };
    const winner = row.free("winner");
    if (winner) claims.label = row.settle(winner, WINNERS.get(winner.value));
    return claims;
  },
};
