import type { CommonSettings } from "../judging/settings";
import type { ModeName, ModeSettings } from "../modes/modes";
import type { BudgetLimits } from "../spending/amounts";

/**
 * Everything that decides a verdict. A run's fingerprint is made of it, so what a suite leaves
 * unsaid in an optional field stays undefined.
 */
export interface JudgingSettings extends CommonSettings, ModeSettings {
  mode: ModeName;
}

/** A price that the user gives, in US dollars for a million tokens. */
export interface OwnPrice {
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
  prices: Record<string, OwnPrice>;
  budget: BudgetLimits;
  dailyBudget: BudgetLimits;
}
