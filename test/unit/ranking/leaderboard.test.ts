import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pairsOf } from "../../../src/core/stats/describe";
import { leaderboardOf } from "../../../src/core/stats/leaderboard";
import type { GameResult } from "../../../src/core/stats/standings";
import { assertNear } from "../support/near";

const POINTS_PER_LOG_ODDS = 400 / Math.LN10;

// Ratings are from choix.ilsr_pairwise_dense. Intervals are from a statsmodels logistic regression,
// with its sandwich clustered by row. Both were given the even games that the docs describe.
const FIXTURES = readFileSync(join(__dirname, "ratings.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** A row in which the names finish in this order. */
function finish(...names: string[]): GameResult[] {
  return pairsOf(names).map(([a, b]) => [a, b, 0]);
}

function times(count: number, games: GameResult[]) {
  return Array.from({ length: count }, () => games);
}

describe("the leaderboard", () => {
  for (const { name, rows, ratings, lows, highs } of FIXTURES) {
    it(`agrees with Python on ${name}`, () => {
      const board = leaderboardOf(
        rows.map((games) => games.map(([a, b, points]) => [`${a}`, `${b}`, points])),
      );
      assert.equal(board.length, ratings.length);
      for (const entry of board) {
        assertNear(entry.rating, ratings[entry.name], 1e-3);
        assertNear(entry.ratingInterval[0], lows[entry.name], 1e-3);
        assertNear(entry.ratingInterval[1], highs[entry.name], 1e-3);
      }
    });
  }

  it("stays finite when one output wins everything", () => {
    // With the even game, 10,000.5 points against 0.5.
    const [best, worst] = leaderboardOf(times(10_000, finish("x", "y")));
    assertNear(best.rating - worst.rating, 400 * Math.log10(20_001), 1e-6);
    assert.ok([...best.ratingInterval, ...worst.ratingInterval].every(Number.isFinite));
  });

  it("cannot tell two outputs apart after three rows, and can after ten", () => {
    const apart = (rows: number) => {
      const [best, worst] = leaderboardOf(times(rows, finish("x", "y")));
      return best.ratingInterval[0] > worst.ratingInterval[1];
    };
    assert.deepEqual([apart(3), apart(10)], [false, true]);
  });

  it("gives equal results one rank, and one row no interval", () => {
    const board = leaderboardOf([finish("x", "y", "z"), finish("y", "x", "z"), finish("z", "w")]);
    assert.deepEqual(
      board.map(({ name, rank }) => `${rank} ${name}`),
      ["1 x", "1 y", "3 z", "4 w"],
    );
    assert.deepEqual([board[3].ratingInterval, board[3].winRateInterval], [null, null]);
    // Each row counts alike: z won none, none and all.
    assertNear(board[2].winRate, 1 / 3);
    assert.deepEqual([board[2].wins, board[2].losses, board[2].rows], [1, 4, 3]);
  });

  it("ranks groups that never met apart, until a row links them", () => {
    const rows = [finish("p", "q"), finish("x", "y", "z"), []];
    const places = (games) => leaderboardOf(games).map((e) => `${e.group}.${e.rank} ${e.name}`);
    assert.deepEqual(places(rows), ["1.1 x", "1.2 y", "1.3 z", "2.1 p", "2.2 q"]);
    assertNear(leaderboardOf(rows)[3].rating, 1000 + 200 * Math.log10(3), 1e-6);
    assert.deepEqual(places([...rows, finish("q", "x")]), [
      "1.1 p",
      "1.2 q",
      "1.3 x",
      "1.4 y",
      "1.5 z",
    ]);
  });

  it("ranks by win rate where there are too many names to rate", () => {
    const board = leaderboardOf(Array.from({ length: 200 }, (_, n) => finish("base", `try ${n}`)));
    assert.deepEqual([board[0].name, board[0].rating, board[200].rank], ["base", null, 2]);
  });

  describe("in a simulation", () => {
    let seed: number;
    beforeEach(() => (seed = 7));
    const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;

    /** One Gumbel draw for each answer gives Bradley-Terry odds, and ties a row's games together. */
    function coverage(strengths: number[], rows: number, presence: number) {
      const playRow = () => {
        const answers = strengths
          .map((strength, name) => ({ name, worth: strength - Math.log(-Math.log(random())) }))
          .filter(() => random() < presence)
          .sort((first, second) => second.worth - first.worth);
        return finish(...answers.map(({ name }) => `${name}`));
      };
      const hits = Array.from({ length: 300 }, () =>
        leaderboardOf(Array.from({ length: rows }, playRow)).map(({ name, ratingInterval }) => {
          const truth = 1000 + POINTS_PER_LOG_ODDS * strengths[name];
          return ratingInterval[0] <= truth && truth <= ratingInterval[1];
        }),
      ).flat();
      return hits.filter(Boolean).length / hits.length;
    }

    const EIGHT = [1.4, 1, 0.6, 0.2, -0.2, -0.6, -1, -1.4];
    const CASES: [string, number[], number, number][] = [
      ["two outputs", [0.5, -0.5], 30, 1],
      ["ten rows", [1, 0.3, -0.3, -1], 10, 1],
      ["eight outputs", EIGHT, 40, 1],
      ["outputs that come and go", EIGHT, 40, 0.5],
      ["a runaway leader", [3, -0.5, -1, -1.5], 30, 1],
    ];
    for (const [name, strengths, rows, presence] of CASES) {
      it(`covers the true rating about 95% of the time, with ${name}`, () => {
        const share = coverage(strengths, rows, presence);
        assert.ok(share >= 0.92 && share <= 0.985, `covered ${share}`);
      });
    }
  });
});
