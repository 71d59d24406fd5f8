import assert from "node:assert/strict";
import { contestOf } from "../../../src/core/compare/winner";
import { seededRandom } from "../../../src/core/stats/random";

/** Rows of scores, with a column for each variant. A null is a row in error. */
function contest(scores: (number | null)[][], unreached = 0) {
  const rows = scores.map((row) =>
    row.map((score) => ({
      id: "",
      hash: "",
      status: score === null ? ("error" as const) : ("scored" as const),
      score,
    })),
  );
  return contestOf(rows, scores[0].length, unreached);
}

const times = <Item>(length: number, make: (at: number) => Item) =>
  Array.from({ length }, (_, at) => make(at));

describe("the winner among variants", () => {
  const TRIALS = 400;
  const DRAWS = {
    "passes and fails": (ease: number, luck: number) => Number(luck < ease),
    grades: (ease: number, luck: number) => Math.round(4.5 * (ease + luck)) / 9,
  };
  for (const [kind, draw] of Object.entries(DRAWS)) {
    it(`is named in at most 5% of trials of 2 to 6 equal variants, with ${kind}`, () => {
      const random = seededRandom(19);
      for (const variants of [2, 3, 4, 5, 6]) {
        for (const rows of [10, 40]) {
          const trial = () =>
            contest(times(rows, random).map((ease) => times(variants, () => draw(ease, random()))));
          const named = times(TRIALS, trial).filter(({ hasWon }) => hasWon).length;
          assert.ok(named <= 0.05 * TRIALS, `${named} with ${variants} variants of ${rows} rows`);
        }
      }
    });
  }

  it("needs more evidence among more variants", () => {
    // The sign test gives 6 wins in 6 a p of 1/32, and 7 in 7 one of 1/64. Six variants allow 1/60.
    const wins = (rows: number, variants: number) =>
      contest(times(rows, () => times(variants, (at) => Number(at === 1)))).hasWon;
    assert.deepEqual([wins(5, 2), wins(6, 2), wins(6, 6), wins(10, 6)], [false, true, false, true]);
  });

  it("must beat the next best, and not only the worst", () => {
    const { hasWon, leader } = contest(times(30, (row) => [0, Number(row > 1), 1]));
    assert.deepEqual([hasWon, leader], [false, 2]);
  });

  it("owes nothing to rows that it, another or all of them lack", () => {
    const ahead = times(10, () => [0.5, 0.7]);
    assert.equal(contest(ahead).hasWon, true);
    for (const lost of [
      [0.9, null],
      [null, 0.1],
      [null, null],
    ]) {
      assert.equal(contest([...ahead, ...times(4, () => lost)]).hasWon, false, String(lost));
    }
    assert.equal(contest(ahead, 4).hasWon, false);
  });

  it("stands where a missing row could not have changed it", () => {
    assert.equal(contest([...times(30, () => [0, 1]), [1, null]]).hasWon, true);
  });
});
