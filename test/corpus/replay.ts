import assert from "node:assert/strict";
import { pairScores, type Respond } from "../harness/model-server";

export interface Item {
  id: string;
  input: string;
  output_1: string;
  output_2: string;
}

/** A winner names the item's own output, wherever that was shown. */
export interface Recording {
  id: string;
  winner_original: 1 | 2;
  winner_swapped: 1 | 2;
}

const FENCED_BLOCK = /<<<([^\n>]+)>>>\n(.*?)\n<<<END \1>>>/gs;

/**
 * Answers as a recorded judge did. A request is matched on its whole texts, in order, as one
 * output can be part of the other or of the input. So a text that was altered matches nothing.
 */
export function replay(items: Item[], recordings: Recording[]): Respond {
  const firstWins = new Map<string, boolean>();
  for (const { id, input, output_1, output_2 } of items) {
    const recording = recordings.find((candidate) => candidate.id === id);
    assert.ok(recording, `${id} has no recording`);
    firstWins.set(JSON.stringify([input, output_1, output_2]), recording.winner_original === 1);
    firstWins.set(JSON.stringify([input, output_2, output_1]), recording.winner_swapped === 2);
  }
  assert.equal(firstWins.size, 2 * items.length, "two items cannot be told apart");

  return (request) => {
    const shown = [...request.text.matchAll(FENCED_BLOCK)].map(([, , text]) => text);
    const wins = firstWins.get(JSON.stringify(shown));
    assert.notEqual(wins, undefined, `No item matches this request:\n${request.text}`);
    return wins ? pairScores(request, 8, 3) : pairScores(request, 3, 8);
  };
}
