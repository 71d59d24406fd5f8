import type { JuryAgreement } from "../../jury/wording";
import type { ModeName } from "../../modes/modes";
import type { Winner } from "../../runs/verdict";
import type { Estimate } from "../../stats/agreement";
import type { Interval } from "../../stats/interval";
import type { BiasReport } from "../bias/report";
import type { Chosen, LabelValue } from "./label-lines";

export const REPORT_FORMAT = 1;

/** Below this rank correlation, what was tuned on one judge does not carry over to another. */
export const LEAST_CORRELATION = 0.8;

/** A statistic, or the reason that the rows do not define it. */
export type Figure =
  (Estimate & { rows: number }) | { value: null; interval: null; rows: number; reason: string };

export type VerdictClass = Winner | "pass" | "fail";

export interface Confusion {
  classes: VerdictClass[];
  /** Row ids in file order. `cells[i][j]`: the label (or first run) says class i, the judge j. */
  cells: string[][][];
}

export interface LabelAgreement {
  /** The scored rows that have a label. */
  rows: number;
  accuracy: Figure;
  kappa: Figure;
  /** Of the rows labelled pass, those that the judge passed. In pairwise, pass is B or tie. */
  sensitivity: Figure;
  /** Of the rows labelled fail, those that the judge failed. */
  specificity: Figure;
  /** Of `rows`, those that taught the judge, and are held against cross-fitted verdicts. */
  crossFitted?: number;
  /** The labels that taught the judge and have no such verdict, so are not counted. */
  withheld?: number;
  /** Null unless some labels are numbers on the scale. */
  spearman: Figure | null;
  confusion: Confusion;
}

export type LabelSource = Chosen | "dataset";

/** What is known of one row's label. */
export interface RowLabel {
  id: string;
  line: number;
  value: LabelValue;
  source: LabelSource;
  note?: string;
  /** It was given for another output, and counts for nothing. */
  stale: boolean;
  /** Present where it shaped the judge. */
  taught?: "cross-fitted" | "withheld";
}

interface RateFacts {
  /** The pass rate, or in pairwise B's win rate with a tie as half. */
  measure: "pass" | "win";
  /** The judge's own figure. */
  raw: Estimate | null;
  /** The labels that feed the correction. */
  labels: number;
  /** Rows of the random sample that were skipped. The interval allows them any label. */
  skipped: number;
  /** Random labels that will count once the rows ahead of them in the queue are labelled. */
  waiting: number;
}

export type CorrectedRate = RateFacts &
  (
    | {
        status: "corrected";
        value: number;
        interval: Interval;
        /** How far it leans on the judge, from 0 to 1. */
        weight: number;
        labelsAlone: Estimate;
      }
    | { status: "too-few-labels"; needed: number }
    | { status: "too-few-rows" }
  );

export interface CalibrationReport {
  format: typeof REPORT_FORMAT;
  runId: string;
  dataset: string;
  mode: ModeName;
  judge: string;
  /** Every figure is about the scored rows alone. */
  rows: number;
  scored: number;
  agreement: LabelAgreement;
  corrected: CorrectedRate;
  /** With a jury and labels, how each member does alone. */
  jury?: JuryAgreement;
  /** As in the run's summary, but with the random labels of the labels file too. */
  bias: BiasReport;
  /** In file order, the stale ones included. */
  labels: RowLabel[];
  /** What limits the figures, each as a sentence. */
  notices: string[];
}

export type QueueName = "random" | "unsure";

/** It holds nothing of the verdict, but for the unsure queue's `reason`. */
export interface QueuedRow {
  id: string;
  line: number;
  preview: string;
  reason?: string;
}

export interface LabelQueue {
  name: QueueName;
  /** The next rows to label. */
  rows: QueuedRow[];
  /** How many the whole queue holds. */
  left: number;
}

export interface JudgeVerdict {
  verdict: VerdictClass;
  score: number;
}

export interface Disagreement {
  id: string;
  line: number;
  preview: string;
  first: JudgeVerdict;
  second: JudgeVerdict;
}

/** A row on which the judge goes against a label. Its texts are excerpts. */
export interface LabelDisagreement extends JudgeVerdict {
  id: string;
  line: number;
  label: LabelValue;
  /** What the person wrote with the label. */
  note?: string;
  input: string;
  output?: string;
  reason: string;
}

export interface JudgeAgreement {
  format: typeof REPORT_FORMAT;
  /** `passRate` covers the paired rows. */
  first: { runId: string; judge: string; passRate: number | null };
  second: JudgeAgreement["first"];
  /** Rows that both judges scored, with the same output. */
  paired: number;
  /** Rows left out: their outputs differ, or a judge did not score them in both runs. */
  changed: number;
  unjudged: number;
  accuracy: Figure;
  kappa: Figure;
  spearman: Figure;
  confusion: Confusion;
  /** The widest gap first. */
  disagreements: Disagreement[];
  /** Whether thresholds and baselines outlive the change of judge. Null if the judge is the same. */
  thresholds: "renew" | "keep" | "unknown" | null;
}
