import { decideAtEnd } from "../../../src/core/compare/decide";
import { SequentialComparison } from "../../../src/core/compare/sequential";
import { type Random, seededRandom } from "../../../src/core/stats/random";

/** Draws one row's scores in two runs. */
type Draw = (random: Random) => { before: number; after: number };

/** No real change: both runs draw the row's score alike. */
function unchanged(score: (random: Random, ease: number) => number): Draw {
  return (random) => {
    const ease = random();
    return { before: score(random, ease), after: score(random, ease) };
  };
}

export const NULLS: Record<string, Draw> = {
  binary: unchanged((random) => Number(random() < 0.5)),
  graded: unchanged((random, ease) => Math.round(6 * ease + 3 * random()) / 9),
  // Mostly 9 or 10, with a rare 1.
  skewed: unchanged((random) => {
    if (random() < 0.05) return 0;
    return random() < 0.3 ? 8 / 9 : 1;
  }),
};

/** A real change that leaves the mean alone: nine rows in ten gain 0.1, and the tenth loses 0.9. */
export const lopsided: Draw = (random) => ({ before: 0.9, after: Number(random() < 0.9) });

export function flips(up: number, down: number): Draw {
  return (random) => {
    const draw = random();
    if (draw < up) return { before: 0, after: 1 };
    return { before: 1, after: draw < up + down ? 0 : 1 };
  };
}

/** Each trial's verdict, and the rows that it took. `watched` is all that a save does. */
export function simulate(draw: Draw, rows: number, trials: number, watched: boolean) {
  const random = seededRandom(rows);
  const ids = Array.from({ length: rows }, (_, index) => String(index));
  return Array.from({ length: trials }, () => {
    const pairs = ids.map(() => draw(random));
    if (watched) {
      const scored = (index: number, score: number) =>
        ({ id: ids[index], status: "scored", score }) as const;
      const base = pairs.map(({ before }, index) => scored(index, before));
      const test = new SequentialComparison(base, ids);
      pairs.forEach(({ after }, index) => test.add(scored(index, after)));
      if (test.sure) return { verdict: test.sure, rows: test.taken };
    }
    const { verdict, mostRows } = decideAtEnd({ pairs, missing: [] }, watched);
    return { verdict, mostRows, rows };
  });
}

type Trials = ReturnType<typeof simulate>;

export function declaredShare(trials: Trials) {
  return (
    trials.filter(({ verdict }) => ["better", "worse"].includes(verdict)).length / trials.length
  );
}

/** The share that read better or worse without saying that this is about most rows alone. */
export function ofMeanShare(trials: Trials): number {
  const sure = trials.filter(({ mostRows }) => !mostRows);
  return sure.length === 0 ? 0 : (declaredShare(sure) * sure.length) / trials.length;
}

export function medianRows(trials: Trials) {
  return trials.map(({ rows }) => rows).sort((a, b) => a - b)[Math.floor(trials.length / 2)];
}
