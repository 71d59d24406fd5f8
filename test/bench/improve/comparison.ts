// One trial of both tools on a seed, and the table of many.
import { mean, standardDeviation } from "../../../src/core/stats/describe";
import { studentQuantile } from "../../../src/core/stats/distributions";
import { type GepaRun, stoppedAt } from "./gepa";
import { runJudgeLens } from "./judgelens";
import { trueScore } from "./models";
import { FRESH_ROWS, PASSES, SHARE_OF_CALLS } from "./rules";
import { FIRST_PROMPT, type Row, rowsOf, type ScriptedTask } from "./tasks";

interface Result {
  /** On the fresh rows, in points out of 100. */
  score: number;
  calls: number;
  proved?: boolean;
}

/** Each contender's result, by its title. */
type Trial = Record<string, Result>;

const OURS = "JudgeLens, on half of gepa's calls";
const THEIRS = `gepa, ${PASSES.advised} passes`;

export async function trial(
  task: ScriptedTask,
  seed: number,
  runGepa: (rows: Row[]) => Promise<GepaRun>,
): Promise<Trial> {
  const rows = rowsOf(task, seed, "given", task.rows);
  const fresh = rowsOf(task, seed, "fresh", FRESH_ROWS);
  const scored = ({ prompt, calls }: { prompt: string | null; calls: number }): Result => ({
    score: 100 * trueScore(task, prompt ?? FIRST_PROMPT, fresh),
    calls,
  });
  async function judgeLens(calls?: number): Promise<Result> {
    const report = await runJudgeLens(task, rows, seed, calls);
    return { ...scored(report), proved: report.verdict === "better" };
  }

  const gepa = await runGepa(rows);
  const after = (passes: number) => stoppedAt(gepa, "rollouts", passes * gepa.validationRows);
  const advised = after(PASSES.advised);
  const found = gepa.checkpoints.find(({ prompt }) => prompt === advised.prompt);
  const ours = await judgeLens(Math.floor(advised.calls * SHARE_OF_CALLS));
  return {
    "The first prompt": scored({ prompt: null, calls: 0 }),
    [OURS]: ours,
    "JudgeLens, on its default budget": await judgeLens(),
    [THEIRS]: scored(advised),
    "gepa, when it found that prompt": scored(found),
    "gepa, held to JudgeLens's calls": scored(stoppedAt(gepa, "calls", ours.calls)),
    "gepa, held to twice those": scored(stoppedAt(gepa, "calls", 2 * ours.calls)),
    [`gepa, ${PASSES.least} passes`]: scored(after(PASSES.least)),
    [`gepa, ${PASSES.most} passes`]: scored(after(PASSES.most)),
  };
}

/** The mean, with Student's 95% interval. */
function withInterval(differences: number[]): string {
  const { length } = differences;
  const reach =
    (studentQuantile(0.975, length - 1) * standardDeviation(differences)) / length ** 0.5;
  const signed = (value: number) => `${value < 0 ? "" : "+"}${value.toFixed(1)}`;
  const centre = mean(differences);
  return `${signed(centre)} (${signed(centre - reach)} to ${signed(centre + reach)})`;
}

/** Prints the means, and says whether the goal is met. */
export function printTrials(trials: Trial[]): boolean {
  const meanOf = (title: string, key: "score" | "calls") =>
    mean(trials.map((each) => each[title][key]));
  console.log(`  ${"".padEnd(36)}Calls  Score  JudgeLens's lead, paired by seed`);
  for (const [title, { proved }] of Object.entries(trials[0])) {
    const leads = trials.map((each) => each[OURS].score - each[title].score);
    const proofs = trials.filter((each) => each[title].proved).length;
    const cells = [
      title.padEnd(34),
      meanOf(title, "calls").toFixed(0).padStart(5),
      meanOf(title, "score").toFixed(1).padStart(5),
      title !== OURS && withInterval(leads),
      proved !== undefined && `proved better on ${proofs} of ${trials.length} seeds`,
    ];
    console.log(`  ${cells.filter(Boolean).join("  ")}`);
  }
  const met = meanOf(OURS, "score") >= meanOf(THEIRS, "score");
  console.log(`  gepa's score with at most half of its calls: ${met ? "met" : "MISSED"}`);
  return met;
}
