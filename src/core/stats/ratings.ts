import { sum } from "./describe";
import { type Interval, Z_95 } from "./interval";
import { Matrix } from "./matrix";
import type { GameResult } from "./standings";

export interface Rating {
  rating: number;
  interval: Interval;
}

/** As in Elo's scale: a lead of 400 means odds of 10 to 1. */
const MEAN_RATING = 1000;
const POINTS_PER_LOG_ODDS = 400 / Math.LN10;

/** One even game for each output keeps the rating of an unbeaten one finite. */
const EXTRA_FOR_RATINGS = 1;
/** About two wins and two losses, as in `meanInterval` and for the same reason. */
const EXTRA_FOR_INTERVALS = Z_95 ** 2;

type PlayerOf = (name: string) => number;

/** Bradley-Terry ratings of `names`, in their order. The games must link them all. */
export function ratingsOf(names: string[], rows: GameResult[][]): Rating[] {
  const players = new Map(names.map((name, player) => [name, player]));
  const playerOf: PlayerOf = (name) => players.get(name) ?? 0;
  const size = names.length;
  const played = meetingsIn(rows, size, playerOf);
  const { strengths } = fitStrengths(size, [...played, ...evenGames(played, EXTRA_FOR_RATINGS)]);

  const extra = evenGames(played, EXTRA_FOR_INTERVALS);
  const cautious = fitStrengths(size, [...played, ...extra]);
  const scatter = scatterOfRows(rows, cautious.strengths, playerOf);
  for (const { a, b, games } of extra) {
    const chance = chanceOfB(cautious.strengths, a, b);
    scatter.addContrast(a, b, (games * (chance ** 2 + (1 - chance) ** 2)) / 2);
  }

  return strengths.map((strength, player) => {
    // The sandwich estimate of variance: information⁻¹ × scatter × information⁻¹.
    const influence = cautious.solve(names.map((_, other) => Number(other === player)));
    const terms = scatter.times(influence).map((value, other) => value * (influence[other] ?? 0));
    const reach = Z_95 * Math.sqrt(sum(terms));
    const centre = cautious.strengths[player] ?? 0;
    // Around the cautious fit alone, an interval would fall short of a runaway leader.
    const low = Math.min(strength, centre) - reach;
    const high = Math.max(strength, centre) + reach;
    return { rating: onScale(strength), interval: [onScale(low), onScale(high)] };
  });
}

function onScale(strength: number): number {
  return MEAN_RATING + POINTS_PER_LOG_ODDS * strength;
}

function meetingsIn(rows: GameResult[][], size: number, playerOf: PlayerOf): Meeting[] {
  const points = new Matrix(size);
  for (const games of rows) {
    for (const [nameOfA, nameOfB, pointsOfB] of games) {
      const a = playerOf(nameOfA);
      const b = playerOf(nameOfB);
      points.add(a, b, 1 - pointsOfB);
      points.add(b, a, pointsOfB);
    }
  }
  const meetings: Meeting[] = [];
  for (let b = 0; b < size; b++) {
    for (let a = 0; a < b; a++) {
      const games = points.at(a, b) + points.at(b, a);
      if (games > 0) meetings.push({ a, b, games, pointsOfB: points.at(b, a) });
    }
  }
  return meetings;
}

/** Made-up games, half of them won: about `each` for a player, shared among those it has met. */
function evenGames(played: Meeting[], each: number): Meeting[] {
  const opponents: number[] = [];
  for (const { a, b } of played) {
    for (const player of [a, b]) opponents[player] = (opponents[player] ?? 0) + 1;
  }
  return played.map(({ a, b }) => {
    const games = each / Math.min(opponents[a] ?? 1, opponents[b] ?? 1);
    return { a, b, games, pointsOfB: games / 2 };
  });
}

/**
 * How the players' points beyond the expected vary together from row to row. One bad answer loses
 * all the games of its row, so the row is the unit of evidence, and not the game.
 */
function scatterOfRows(rows: GameResult[][], strengths: number[], playerOf: PlayerOf): Matrix {
  const scatter = new Matrix(strengths.length);
  const forFewRows = rows.length / Math.max(1, rows.length - 1);
  for (const games of rows) {
    const surpluses = new Map<number, number>();
    for (const [nameOfA, nameOfB, pointsOfB] of games) {
      const a = playerOf(nameOfA);
      const b = playerOf(nameOfB);
      const surplus = pointsOfB - chanceOfB(strengths, a, b);
      surpluses.set(a, (surpluses.get(a) ?? 0) - surplus);
      surpluses.set(b, (surpluses.get(b) ?? 0) + surplus);
    }
    surpluses.forEach((own, player) => {
      surpluses.forEach((theirs, other) => {
        scatter.add(player, other, forFewRows * own * theirs);
      });
    });
  }
  return scatter;
}

/** All the games between two players, who are numbered from 0. */
interface Meeting {
  a: number;
  b: number;
  games: number;
  pointsOfB: number;
}

interface Fit {
  /** In log-odds, with a mean of 0. */
  strengths: number[];
  /** Solves a system in the information matrix at those strengths. */
  solve: (target: readonly number[]) => number[];
}

function chanceOfB(strengths: readonly number[], a: number, b: number): number {
  return 1 / (1 + Math.exp((strengths[a] ?? 0) - (strengths[b] ?? 0)));
}

const MOST_STEPS = 100;
const SETTLED = 1e-10;
/** Far from the top, a whole Newton step can overshoot. */
const LONGEST_STEP = 2;

/**
 * The most likely Bradley-Terry strengths, by Newton's method. The meetings must link all the
 * players, and both sides of each must have some points.
 */
function fitStrengths(players: number, meetings: readonly Meeting[]): Fit {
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
