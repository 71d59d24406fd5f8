import type { Check } from "../checks/check";
import type { Classify } from "../classify/keys";
import type { JuryWeights } from "../jury/weights";
import type { MetricName } from "../metrics/metrics";
import type { ModelSpec } from "../models/model";
import type { Scale } from "../scale";

export interface Criterion {
  name: string;
  description: string;
  scale: Scale;
  weight: number;
  /** What some of the scores mean, by score, or by `pass` and `fail`. */
  levels?: Record<string, string>;
  /** A binary criterion that is not required counts by its weight, like a graded one. */
  required?: false;
}

/** Whether a row that fails this criterion fails, whatever the others say. */
export function isRequired({ scale, required }: Criterion): boolean {
  return scale.binary === true && required !== false;
}

export function perCriterion<Value>(
  criteria: Criterion[],
  make: (criterion: Criterion) => Value,
): Record<string, Value> {
  return Object.fromEntries(criteria.map((criterion) => [criterion.name, make(criterion)]));
}

/** An answer, or a pair of them, with the author's own verdict. */
export interface WorkedExample {
  /** As `inputText` gives it. */
  input: string;
  contexts?: string[];
  reference?: string;
  output?: string;
  output_a?: string;
  output_b?: string;
  /** A number is on the suite's scale. */
  verdict: "pass" | "fail" | "a" | "b" | "tie" | number;
  reason?: string;
}

/** The settings that decide a verdict in any mode. */
export interface CommonSettings {
  /** With a jury, it only holds the jury's name. */
  judge: ModelSpec;
  /** Each member judges every row, and they vote. */
  jury?: ModelSpec[];
  /** Absent until a run has settled them, and empty where the members count alike. */
  juryWeights?: JuryWeights;
  /** Asked in turn when the judge fails. */
  fallback: ModelSpec[];
  criteria: Criterion[];
  /** The scale on which people see a row's overall score. */
  scale: Scale;
  /** Normalised to 0..1. */
  passMark: number;
  /** Which built-in prompts are used. Absent for the first ones, which older suites keep. */
  promptVersion?: 2;
  /** The author's own text, in place of our task and principles. */
  judgePrompt?: string;
  /** What the assistant under test is for. */
  purpose?: string;
  /** Of the judge's reasons. */
  language?: string;
  instructions?: string;
  /** What the judge has been taught. Absent rather than empty, as are `examples`. */
  guidelines?: string[];
  /** The suite's own, and then the taught ones. */
  examples?: WorkedExample[];
  /** The judge sees the rendered prompt in place of the row's input. */
  showPrompt?: boolean;
  /** How many outputs the target makes for each row, if more than one. */
  repeats?: number;
  /** Plays the user of a row's scenario, in place of the judge's model. */
  simulator?: ModelSpec;
  /** The most turns that the user takes in such a row. */
  maxTurns?: number;
  samples: number;
  bothOrders: boolean;
  /** A normalised gap up to this is a tie. */
  tieMargin: number;
  checks?: Check[];
  judgeFailedRows?: boolean;
  /** A row is then scored by its class, and there is no judge. */
  classify?: Classify;
  /** Without a judge, these make the score. */
  metrics?: MetricName[];
  embeddings?: ModelSpec;
  /** The versions of the parts that a program has registered. */
  custom?: Record<string, string>;
}

/** Whether the run, or any of its criteria, is judged as pass or fail. */
export function hasBinary({
  scale,
  criteria,
}: Pick<CommonSettings, "scale" | "criteria">): boolean {
  return [{ scale }, ...criteria].some((one) => one.scale.binary);
}
