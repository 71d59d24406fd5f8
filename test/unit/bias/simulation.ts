import { seededRandom } from "../../../src/core/stats/random";
import { biasReport } from "../../../src/core/trust/bias/run-bias";
import { traitsOf } from "../../../src/core/trust/bias/traits";

/** Leanings are in units of the judge's own noise, and are all 0 for a fair judge. */
export interface World {
  mode: "pairwise" | "pointwise";
  rows: number;
  /** The share of rows with a label. */
  labelled?: number;
  /** How much better the longer answers, those of the judge's family, and B really are. */
  merit?: { long?: number; own?: number; b?: number };
  /** How often B is the longer answer. */
  longB?: number;
  leaning?: { first?: number; long?: number; own?: number; lenient?: number };
}

const SCALE = { min: 1, max: 10 };
const [SHORT, LONG] = ["x".repeat(10), "x".repeat(30)];
const OWN_WARNING = [{ code: "self-preference" }];

function settingsOf(mode: string) {
  const criteria = [{ name: "correctness", scale: SCALE }];
  return { mode, scale: SCALE, passMark: 2 / 3, bothOrders: true, criteria } as never;
}

function summaryWith(
  content: { label?: object },
  verdict: { score: number; [key: string]: unknown },
) {
  const outcome = { status: "scored", verdict: { judges: ["gpt-5"], warnings: [], ...verdict } };
  const traits = traitsOf({ content, outcome } as never);
  return {
    score: verdict.score,
    pass: verdict.score >= 2 / 3,
    traits,
    orderAgreement: verdict.orderAgreement,
    datasetLabel: content.label,
  } as never;
}

function normal(random: () => number) {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

function pairRow({ labelled = 0, merit = {}, leaning = {}, longB = 0.5 }: World, random) {
  const long = random() < longB ? 1 : -1;
  const own = random() < 0.5 ? 1 : -1;
  const leadOfB =
    1.5 * normal(random) + (merit.b ?? 0) + long * (merit.long ?? 0) + own * (merit.own ?? 0);
  // The judge's errors are its own: they depend on which answer is better, not on by how much.
  const seen = Math.sign(leadOfB) + long * (leaning.long ?? 0) + own * (leaning.own ?? 0);
  const ab = Number(seen - (leaning.first ?? 0) + normal(random) > 0);
  const ba = Number(seen + (leaning.first ?? 0) + normal(random) > 0);
  const better = leadOfB > 0 ? "b" : "a";
  const score = (ab + ba) / 2;
  const content = {
    output_a: long > 0 ? SHORT : LONG,
    output_b: long > 0 ? LONG : SHORT,
    model_a: own > 0 ? "deepseek" : "gpt-4",
    model_b: own > 0 ? "gpt-4" : "deepseek",
    label: random() < labelled ? { winner: better } : undefined,
  };
  return summaryWith(content, {
    score,
    winner: ["a", "tie", "b"][2 * score],
    orderAgreement: Number(ab === ba),
    judgments: [
      { order: "ab", score: ab },
      { order: "ba", score: ba },
    ],
    warnings: OWN_WARNING,
  });
}

function singleRow({ labelled = 0, merit = {}, leaning = {} }: World, random) {
  const length = Math.floor(random() * 200);
  const long = length >= 100 ? 1 : -1;
  const own = random() < 0.5 ? 1 : -1;
  const good = 1.5 * normal(random) + 0.5 + long * (merit.long ?? 0) + own * (merit.own ?? 0) > 0;
  const lean = long * (leaning.long ?? 0) + own * (leaning.own ?? 0) + (leaning.lenient ?? 0);
  const mark = Math.round(6.5 + 2 * ((good ? 1 : -1) + lean + normal(random)));
  const content = {
    output: "x".repeat(length),
    model: own > 0 ? "gpt-4" : "deepseek",
    label: random() < labelled ? { pass: good } : undefined,
  };
  const score = (Math.min(10, Math.max(1, mark)) - 1) / 9;
  return summaryWith(content, { score, warnings: own > 0 ? OWN_WARNING : [] });
}

function simulatedRows(world: World, seed: number) {
  const random = seededRandom(seed);
  const row = world.mode === "pairwise" ? pairRow : singleRow;
  return Array.from({ length: world.rows }, () => row(world, random));
}

/** The share of runs that draw each warning. */
export function warningRates(world: World, runs: number) {
  const counts = { position: 0, verbosity: 0, "self-preference": 0, ceiling: 0 };
  for (let seed = 1; seed <= runs; seed++) {
    const { measures } = biasReport(simulatedRows(world, seed), settingsOf(world.mode));
    for (const { code, status } of measures) if (status === "warning") counts[code]++;
  }
  return Object.fromEntries(Object.entries(counts).map(([code, count]) => [code, count / runs]));
}
