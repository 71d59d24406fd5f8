import { Matrix } from "./matrix";

/** All the games between two players, who are numbered from 0. */
export interface Meeting {
  a: number;
  b: number;
  games: number;
  pointsOfB: number;
}

export interface Fit {
  /** In log-odds, with a mean of 0. */
  strengths: number[];
  /** Solves a system in the information matrix at those strengths. */
  solve: (target: readonly number[]) => number[];
}

const MOST_STEPS = 100;
const SETTLED = 1e-10;
/** Far from the top, a whole Newton step can overshoot. */
const LONGEST_STEP = 2;

export function chanceOfB(strengths: readonly number[], a: number, b: number): number {
  return 1 / (1 + Math.exp((strengths[a] ?? 0) - (strengths[b] ?? 0)));
}

/**
 * The most likely Bradley-Terry strengths, by Newton's method. The meetings must link all the
 * players, and both sides of each must have some points.
 */
export function fitStrengths(players: number, meetings: readonly Meeting[]): Fit {
  let strengths = new Array<number>(players).fill(0);
  for (let steps = 1; ; steps++) {
    const slope = new Array<number>(players).fill(0);
    const information = centringMatrix(players);
    for (const { a, b, games, pointsOfB } of meetings) {
      const chance = chanceOfB(strengths, a, b);
      const surplus = pointsOfB - games * chance;
      slope[a] = (slope[a] ?? 0) - surplus;
      slope[b] = (slope[b] ?? 0) + surplus;
      information.addContrast(a, b, games * chance * (1 - chance));
    }
    const solve = information.solver();
    const step = solve(slope);
    const length = Math.max(...step.map(Math.abs));
    if (length < SETTLED || steps === MOST_STEPS) return { strengths, solve };
    const share = Math.min(1, LONGEST_STEP / length);
    strengths = strengths.map((strength, player) => strength + share * (step[player] ?? 0));
  }
}

/** Games tell only differences. Adding these ones to the information pins the mean at 0. */
function centringMatrix(size: number): Matrix {
  const matrix = new Matrix(size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) matrix.add(row, column, 1);
  }
  return matrix;
}
