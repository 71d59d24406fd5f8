/** What a `*.bench.ts` file exports by default. It prints its figures, and says if they met the target. */
export type Benchmark = () => Promise<boolean>;

/** Two ways to do one job, compared as a ratio. */
interface Comparison {
  title: string;
  /** The least that the baseline's median time, divided by the subject's, should be. */
  target: number;
  rounds: number;
  baseline: Contender;
  subject: Contender;
}

interface Contender {
  name: string;
  /** Does the job once, and returns the milliseconds that count. */
  measure(): Promise<number>;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

function printTimes(name: string, times: number[]): void {
  const range = `${Math.min(...times).toFixed(1)} to ${Math.max(...times).toFixed(1)}`;
  console.log(`  ${name.padEnd(16)}${median(times).toFixed(1).padStart(8)} ms  (${range})`);
}

export async function compare({ title, target, rounds, baseline, subject }: Comparison) {
  console.log(`\n${title}: medians of ${rounds} rounds, after one to warm up`);
  await baseline.measure();
  await subject.measure();

  // The two take turns, so that a busy spell on the machine falls on both.
  const baselineTimes = [];
  const subjectTimes = [];
  for (let round = 0; round < rounds; round++) {
    baselineTimes.push(await baseline.measure());
    subjectTimes.push(await subject.measure());
  }
  printTimes(baseline.name, baselineTimes);
  printTimes(subject.name, subjectTimes);

  const ratio = median(baselineTimes) / median(subjectTimes);
  const met = ratio >= target;
  console.log(`  ${ratio.toFixed(3)}× against a target of ${target}×: ${met ? "met" : "MISSED"}`);
  return met;
}
