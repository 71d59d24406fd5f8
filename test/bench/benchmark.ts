/** What a `*.bench.ts` file exports by default: two ways to do one job, compared as a ratio. */
export interface Benchmark {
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
