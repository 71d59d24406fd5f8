import { Z_95 } from "../../stats/interval";
import { Matrix } from "../../stats/matrix";
import { MIN_ROWS, noMoments, observe } from "./evidence";
import type { Estimate } from "./report";

/** Gaps from -1 to 1 are rounded to this many steps each way, so the fit costs the same for any run. */
const STEPS = 100;
/** With fewer rows on either side of equal length, the rate would be an extrapolation. */
const MIN_EACH_WAY = 5;
/** Wide normal priors on the intercept and the slope keep both finite when one side always wins. */
const PRECISIONS = [1 / 5 ** 2, 1 / 20 ** 2] as const;
const MAX_ROUNDS = 50;

function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** B's win rate at equal length: the intercept of a logistic regression on the gap in length. */
export class LengthControl {
  private readonly bins = Array.from({ length: 2 * STEPS + 1 }, noMoments);
  private readonly rows = { all: 0, noLonger: 0, noShorter: 0 };

  add(lengthGap: number, pointsOfB: number): void {
    const step = Math.round(lengthGap * STEPS);
    const bin = this.bins[step + STEPS];
    if (bin) observe(bin, pointsOfB);
    this.rows.all++;
    if (step <= 0) this.rows.noLonger++;
    if (step >= 0) this.rows.noShorter++;
  }

  winRate(): Estimate | null {
    const { all, noLonger, noShorter } = this.rows;
    if (all < MIN_ROWS || Math.min(noLonger, noShorter) < MIN_EACH_WAY) return null;
    let [intercept, slope, variance] = [0, 0, 0];
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const { gradient, information } = this.derivatives(intercept, slope);
      const solve = information.solver();
      const [interceptStep = 0, slopeStep = 0] = solve(gradient);
      variance = solve([1, 0])[0] ?? 0;
      intercept += interceptStep;
      slope += slopeStep;
      if (Math.abs(interceptStep) + Math.abs(slopeStep) < 1e-8) break;
    }
    const reach = Z_95 * Math.sqrt(variance);
    return {
      value: logistic(intercept),
      interval: [logistic(intercept - reach), logistic(intercept + reach)],
      rows: all,
    };
  }

  private derivatives(
    intercept: number,
    slope: number,
  ): { gradient: number[]; information: Matrix } {
    let byIntercept = -PRECISIONS[0] * intercept;
    let bySlope = -PRECISIONS[1] * slope;
    const information = new Matrix(2);
    information.add(0, 0, PRECISIONS[0]);
    information.add(1, 1, PRECISIONS[1]);
    for (const [index, { count, sum }] of this.bins.entries()) {
      if (count === 0) continue;
      const gap = index / STEPS - 1;
      const chance = logistic(intercept + slope * gap);
      const weight = count * chance * (1 - chance);
      byIntercept += sum - count * chance;
      bySlope += (sum - count * chance) * gap;
      information.add(0, 0, weight);
      information.add(0, 1, weight * gap);
      information.add(1, 0, weight * gap);
      information.add(1, 1, weight * gap ** 2);
    }
    return { gradient: [byIntercept, bySlope], information };
  }
}
