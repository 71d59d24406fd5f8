import type { Check } from "../checks/check";
import type { Criterion } from "../judging/settings";
import type { MetricName } from "../metrics/metrics";
import type { ModelSpec } from "../models/model";
import type { AgentSettings } from "../modes/agent/suite-keys";
import type { RankingSettings } from "../modes/ranking/suite-keys";
import type { RubricSettings } from "../modes/rubric/suite-keys";
import type { RowError } from "../runs/verdict";
import type { Scale } from "../scale";
import type { BudgetLimits } from "../spending/amounts";

export const MODE_NAMES = [
  "pointwise",
  "reference",
  "pairwise",
  "ranking",
  "rubric",
  "rag",
  "agent",
] as const;
export type ModeName = (typeof MODE_NAMES)[number];

/** Whether a row holds several answers, which the judge weighs against each other. */
export function comparesAnswers(mode: ModeName | undefined): mode is "pairwise" | "ranking" {
  return mode === "pairwise" || mode === "ranking";
}

/**
 * Everything that decides a verdict. A run's fingerprint is made of it, so what a suite leaves
 * unsaid in an optional field stays undefined.
 */
export interface JudgingSettings extends RubricSettings {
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
  /** The judge sees the rendered prompt in place of the row's input. */
  showPrompt?: boolean;
  samples: number;
  bothOrders: boolean;
  /** A normalised gap up to this is a tie. */
  tieMargin: number;
  ranking?: RankingSettings;
  agent?: AgentSettings;
  checks?: Check[];
  judgeFailedRows?: boolean;
  /** Without a judge, these make the score. */
  metrics?: MetricName[];
  embeddings?: ModelSpec;
  /** The versions of the parts that a program has registered. */
  custom?: Record<string, string>;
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
  budget: BudgetLimits;
  dailyBudget: BudgetLimits;
  /** Asked last, as each call is about to be made. A refusal stops the run. */
  permit?: () => RowError | undefined | Promise<RowError | undefined>;
}
