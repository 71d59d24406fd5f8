import type { ModelSpec } from "../models/model";
import type { Budget } from "../spending/amounts";

export const MODE_NAMES = ["pointwise", "reference", "pairwise"] as const;
export type ModeName = (typeof MODE_NAMES)[number];

export interface Scale {
  min: number;
  max: number;
}

export interface Criterion {
  name: string;
  description: string;
  scale: Scale;
  weight: number;
  /** What some of the scores mean, by score. */
  levels?: Record<string, string>;
}

/** Everything that decides a verdict, with the defaults filled in. */
export interface JudgingSettings {
  judge: ModelSpec;
  /** Asked in turn when the judge fails. */
  fallback: ModelSpec[];
  mode: ModeName;
  criteria: Criterion[];
  /** The scale on which people see a row's overall score. */
  scale: Scale;
  /** Normalised to 0..1. */
  passMark: number;
  instructions?: string;
  samples: number;
  bothOrders: boolean;
  /** A normalised gap up to this is a tie. */
  tieMargin: number;
}

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** How calls are made. None of this changes a verdict. */
export interface CallSettings {
  concurrency: number;
  retries: number;
  timeoutSeconds: number;
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  /** By `PROVIDER:MODEL`. */
  prices: Record<string, Price>;
  budget: Budget;
  dailyBudget: Budget;
}
