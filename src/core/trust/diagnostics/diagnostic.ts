// A diagnostic tests the judge, where a run tests the answers. Audit and consistency are the two kinds.

import type { RowPlace } from "../../datasets/row";
import type { ModeName } from "../../modes/modes";
import { type HistoryLine, isSameLine } from "../../runs/line";
import {
  type Outcome,
  reasonIn,
  type RowError,
  type Unscored,
  type Winner,
} from "../../runs/verdict";
import { reaches, type Scale } from "../../scale";
import type { Spending } from "../../spending/amounts";
import { meanOrNull } from "../../stats/describe";
import { type Interval, meanInterval } from "../../stats/interval";
import { excerpt } from "../../text";

export const DIAGNOSTIC_FORMAT = 1;

/** A score that shifts by this much of its scale has moved, even on one side of the pass mark. */
export const LARGE_SHIFT = 0.2;

const REASON_LENGTH = 400;

export type DiagnosticKind = "audit" | "consistency";

/** What was tried. A report speaks for as long as these stay the same. */
export interface DiagnosticBasis {
  dataset: string;
  variant?: string;
  /** Its line of history. A report of 0.1.0 has none. */
  history?: HistoryLine;
  /** Of the judge and all that it is told. */
  judgeFingerprint: string;
  /** Of the dataset, and of whatever makes its outputs. */
  rowsFingerprint: string;
}

export type DiagnosticChange = "judge" | "rows";

export interface DiagnosticRow extends Pick<RowPlace, "id" | "line"> {
  /** The start of its input. */
  input: string;
}

/** A row that never came before the judge. */
export interface LeftOutRow extends DiagnosticRow {
  outcome: Unscored;
}

export interface DiagnosticReport extends DiagnosticBasis {
  format: typeof DIAGNOSTIC_FORMAT;
  kind: DiagnosticKind;
  /** ISO 8601. */
  startedAt: string;
  durationMs: number;
  judge: string;
  mode: ModeName;
  scale: Scale;
  /** How many rows it set out to try. */
  planned: number;
  leftOut: LeftOutRow[];
  state: "complete" | "cancelled" | "stopped";
  error: RowError | null;
  /** Judgments that failed, and rows that could not be read or made. */
  errors: number;
  spending: Spending;
  notices: string[];
}

/** What a report keeps of a verdict. The score is normalised. */
export interface Scored {
  status: "scored";
  score: number;
  pass: boolean;
  winner?: Winner;
  reason: string;
}

export type Reading = Scored | Unscored;

/** A share of `rows` rows, with its 95% interval. */
export interface Rate {
  rows: number;
  rate: number | null;
  interval: Interval | null;
}

export function readingOf(outcome: Outcome): Reading {
  if (outcome.status !== "scored") return outcome;
  const { score, pass, winner } = outcome.verdict;
  const reason = excerpt(reasonIn(outcome.verdict), REASON_LENGTH);
  return { status: "scored", score, pass, ...(winner && { winner }), reason };
}

export function isScored(reading: Reading): reading is Scored {
  return reading.status === "scored";
}

export function flipped(first: Scored, second: Scored): boolean {
  return first.pass !== second.pass || first.winner !== second.winner;
}

export function moved(first: Scored, second: Scored): boolean {
  return flipped(first, second) || reaches(Math.abs(first.score - second.score), LARGE_SHIFT);
}

/** One share for each row, as rows are what is drawn at random. */
export function rateOf(shares: number[]): Rate {
  return { rows: shares.length, rate: meanOrNull(shares), interval: meanInterval(shares) };
}

/** Whether a report is about the line of history that `now` is in. */
export function isOfLine(report: DiagnosticBasis, now: DiagnosticBasis): boolean {
  if (report.history && now.history) return isSameLine(report.history, now.history);
  return (
    report.dataset === now.dataset &&
    (report.variant === now.variant || report.rowsFingerprint === now.rowsFingerprint)
  );
}

export function changesSince(then: DiagnosticBasis, now: DiagnosticBasis): DiagnosticChange[] {
  const changes: DiagnosticChange[] = [];
  if (then.judgeFingerprint !== now.judgeFingerprint) changes.push("judge");
  if (then.rowsFingerprint !== now.rowsFingerprint) changes.push("rows");
  return changes;
}
