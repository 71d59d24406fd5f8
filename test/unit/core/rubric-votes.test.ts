import assert from "node:assert/strict";
import { samplesToSettle } from "../../../src/core/modes/rubric/verdict";

/** Every way in which `count` samples can go: y, n, or x for a failed call. */
function sequences(count: number): string[] {
  if (count === 0) return [""];
  return sequences(count - 1).flatMap((start) => [..."ynx"].map((vote) => start + vote));
}

function tally(sequence: string) {
  const count = (vote: string) => sequence.split(vote).length - 1;
  return { yes: count("y"), no: count("n"), failed: count("x") };
}

function resultOf(sequence: string) {
  const { yes, no, failed } = tally(sequence);
  if (failed >= yes + no) return "error";
  return yes > no ? "met" : "not met";
}

function drawnOf(sequence: string): string {
  const requested = sequence.length;
  for (let drawn = 0; ;) {
    const votes = tally(sequence.slice(0, drawn));
    const progress = { succeeded: votes.yes + votes.no, left: requested - drawn, requested };
    const more = samplesToSettle([votes], progress);
    if (more === 0) return sequence.slice(0, drawn);
    drawn += more;
  }
}

describe("settling a vote early", () => {
  const all = [1, 2, 3, 4, 5, 6].flatMap(sequences);

  it("gives the result of sampling to the end, for every course of up to six samples", () => {
    for (const sequence of all) {
      assert.equal(resultOf(drawnOf(sequence)), resultOf(sequence), sequence);
    }
  });

  it("draws no sample that a scored row could have done without", () => {
    for (const sequence of all.filter((each) => resultOf(each) !== "error")) {
      const fewer = drawnOf(sequence).slice(0, -1);
      const endings = sequences(sequence.length - fewer.length);
      assert.ok(new Set(endings.map((ending) => resultOf(fewer + ending))).size > 1, sequence);
    }
  });
});
