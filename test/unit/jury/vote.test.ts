import assert from "node:assert/strict";
import { weightedVote } from "../../../src/core/jury/vote";
import { creditFor, weightsFrom } from "../../../src/core/jury/weights";

/** `total` rows, of which each member gets its first `right` right. */
function credits(total: number, ...right: number[]): number[][] {
  return Array.from({ length: total }, (_, row) => right.map((count) => Number(row < count)));
}

describe("a jury's vote", () => {
  it("goes to the greater weight, and an even split does not pass", () => {
    assert.equal(weightedVote(["pass", "pass", "fail"], [1, 1, 1]), "pass");
    assert.equal(weightedVote(["pass", "pass", "fail"], [1, 1, 3]), "fail");
    assert.equal(weightedVote(["pass", "pass", "fail"], [0.1, 0.2, 0.3]), "fail");
  });

  it("gives a pair to a side only if that side leads both other choices", () => {
    assert.equal(weightedVote(["a", "a", "b"], [1, 1, 1]), "a");
    assert.equal(weightedVote(["a", "b"], [1, 1]), "tie");
    assert.equal(weightedVote(["b", "tie", "tie"], [1, 1, 1]), "tie");
    assert.equal(weightedVote(["b", "tie", "tie"], [3, 1, 1]), "b");
  });

  it("has no result when nobody with a weight voted", () => {
    assert.equal(weightedVote([undefined, "pass"], [1, 0]), undefined);
  });
});

describe("a jury's weights", () => {
  it("are shares of the log-odds, and nothing for a member that is worse than a coin", () => {
    // The odds are 13.5 : 1.5 = 9 and 10.5 : 4.5 = 7 / 3.
    const [first = 0, second = 0, third] = weightsFrom(credits(14, 13, 10, 3), 3);
    assert.ok(Math.abs(first - Math.log(9) / Math.log(21)) < 1e-12);
    assert.ok(Math.abs(first + second - 1) < 1e-12);
    assert.equal(third, 0);
  });

  it("are equal without labels, and go to the best when all are poor", () => {
    assert.deepEqual(weightsFrom([], 2), [0.5, 0.5]);
    assert.deepEqual(weightsFrom(credits(10, 2, 4), 2), [0, 1]);
  });

  it("count a tie as half right, and a missing verdict not at all", () => {
    assert.deepEqual(
      (["a", "tie", "b", undefined] as const).map((choice) => creditFor(choice, "a")),
      [1, 0.5, 0, null],
    );
  });
});
