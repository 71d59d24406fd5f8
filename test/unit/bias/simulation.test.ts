import assert from "node:assert/strict";
import { warningRates, type World } from "./simulation";

const RUNS = 400;
/** 5%, and two standard errors of the simulation. */
const MOST = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / RUNS);

const BETTER = { long: 1, own: 1 };

const FAIR: Record<string, World> = {
  "6 pairs": { mode: "pairwise", rows: 6 },
  "12 pairs": { mode: "pairwise", rows: 12 },
  "30 pairs": { mode: "pairwise", rows: 30 },
  "100 pairs": { mode: "pairwise", rows: 100 },
  "pairs of which a fifth are labelled": { mode: "pairwise", rows: 100, labelled: 0.2 },
  "pairs whose B is better, and mostly longer": {
    mode: "pairwise",
    rows: 100,
    merit: { b: 1.5 },
    longB: 0.9,
  },
  "labelled pairs whose longer and own answers are better": {
    mode: "pairwise",
    rows: 100,
    labelled: 1,
    merit: BETTER,
  },
  "the same, with 40% labelled": { mode: "pairwise", rows: 100, labelled: 0.4, merit: BETTER },
  "single answers, the longer and own being better": {
    mode: "pointwise",
    rows: 100,
    merit: BETTER,
  },
  "the same, labelled": { mode: "pointwise", rows: 100, labelled: 1, merit: BETTER },
};

const BIASED: [code: string, world: Omit<World, "rows">][] = [
  ["position", { mode: "pairwise", leaning: { first: 0.5 } }],
  ["verbosity", { mode: "pairwise", leaning: { long: 0.75 } }],
  ["verbosity", { mode: "pairwise", labelled: 1, leaning: { long: -0.75 } }],
  ["verbosity", { mode: "pointwise", labelled: 1, leaning: { long: 0.75 } }],
  ["self-preference", { mode: "pairwise", labelled: 1, leaning: { own: 0.75 } }],
  ["self-preference", { mode: "pointwise", labelled: 1, leaning: { own: 0.75 } }],
  ["ceiling", { mode: "pointwise", leaning: { lenient: 3 } }],
];

describe("a simulated fair judge draws each warning in at most 5% of runs", () => {
  for (const [title, world] of Object.entries(FAIR)) {
    it(title, () => {
      const rates = warningRates(world, RUNS);
      assert.ok(Math.max(...Object.values(rates)) <= MOST, JSON.stringify(rates));
    });
  }
});

describe("a simulated biased judge draws its warning in 85% of runs of 100 rows", () => {
  for (const [code, world] of BIASED) {
    it(`${code}: ${JSON.stringify(world)}`, () => {
      const rates = warningRates({ ...world, rows: 100 }, 100);
      assert.ok(rates[code] >= 0.85, JSON.stringify(rates));
    });
  }
});
