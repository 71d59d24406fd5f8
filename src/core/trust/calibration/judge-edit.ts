// What an edit of the judge's own files did to its agreement with the labels.

import type { RowError } from "../../runs/verdict";
import type { AgreementChange } from "./agreement-change";
import type { VerdictClass } from "./report";

/** A labelled row on which the edit changed the verdict. */
export interface MovedLabel {
  id: string;
  line: number;
  preview: string;
  /** Whose output was labelled, where the suite has several. */
  variant?: string;
  label: VerdictClass;
  before: VerdictClass;
  after: VerdictClass;
}

export interface JudgeEditReport {
  /** The labels that can test the judge, which those that taught it cannot. */
  labels: number;
  /** How many of `labels` the edited judge gave a verdict on, and how many of those it agrees with. */
  judged: number;
  agrees: number;
  /** The labels that a limit on calls, a cancel or a fault left untried. */
  untried: number;
  /** The last run's judge, which the edit is held against, is `same` if the edit has been undone. */
  base: "run" | "same" | "none";
  /** Null unless the base is `run`. */
  change: AgreementChange | null;
  /** Those that became wrong come first. */
  moved: MovedLabel[];
  state: "complete" | "limited" | "cancelled" | "stopped";
  /** Why it stopped, or why no label got a verdict. Reaching the limit on calls is no error. */
  error: RowError | null;
  notices: string[];
}
