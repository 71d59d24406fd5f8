// What a whole run says about its judge's leanings.

import type { Interval } from "../../stats/interval";

export const BIAS_CODES = ["position", "verbosity", "self-preference", "ceiling"] as const;
export type BiasCode = (typeof BIAS_CODES)[number];

export type BiasStatus = "warning" | "no-sign" | "cannot-tell" | "not-applicable";

export interface Estimate {
  value: number;
  /** 95%. */
  interval: Interval;
  /** How many rows it rests on. */
  rows: number;
}

export interface BiasEffect extends Estimate {
  /** A share of wins or of rows, or a difference in pass rate or in normalised score. */
  unit: "share" | "pass-gap" | "score-gap";
  /** What a judge without the bias would give. For the ceiling, the most that draws no warning. */
  neutral: number;
  /** What was held equal, so that better answers do not pass for a bias. */
  control: "orders" | "labels" | "sides" | "none";
}

export interface BiasMeasure {
  code: BiasCode;
  status: BiasStatus;
  /** Null where there is nothing to measure, or too little. */
  effect: BiasEffect | null;
  /** What was found, with its figures, or why nothing was. */
  message: string;
  /** What to do about it, if anything. */
  advice: string | null;
  /** How many rows `biasFilter(code)` lists. */
  shownRows: number;
}

export interface BiasReport {
  format: 1;
  /** One for each code, in the order of `BIAS_CODES`. */
  measures: BiasMeasure[];
  /** In pairwise, B's win rate at equal length. Null if one side is nearly always the longer. */
  lengthControlledWinRate: Estimate | null;
}

export type BiasFilter = `bias-${BiasCode}`;

/** The filter of the row list that gives a measure's rows. */
export function biasFilter(code: BiasCode): BiasFilter {
  return `bias-${code}`;
}

export const BIAS_TITLES: Record<BiasCode, string> = {
  position: "Position",
  verbosity: "Length",
  "self-preference": "Own family",
  ceiling: "Ceiling",
};

export const BIAS_STATUS_TITLES: Record<BiasStatus, string> = {
  warning: "Warning",
  "no-sign": "No sign",
  "cannot-tell": "Can't tell",
  "not-applicable": "Does not apply",
};
