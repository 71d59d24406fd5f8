import type * as vscode from "vscode";
import type { RunView } from "../../app";
import type { NextStep } from "../../core/compare/wording";
import type { RowPlace } from "../../core/datasets/row";

/** What is asked of a dataset. By default, every row, under each variant of its suite. */
export interface Job {
  select?: (row: RowPlace) => boolean;
  /** The run that gains the verdicts, if it was judged in the same way. */
  addTo?: RunView;
  /** Draws new verdicts in place of the cached ones. */
  fresh?: boolean;
  /** Its calls go ahead of those of whole runs. */
  urgent?: boolean;
  /** The id that the one row has in `addTo`, if an edit has changed it. */
  replaces?: string;
  /** Of several variants, the panel shows this prompt's. */
  prompt?: vscode.Uri;
  /** Or else the variant of this run, which it is showing. */
  after?: RunView;
  step?: NextStep;
  /** A save asked for it, so it stays out of the way and within so many calls. */
  save?: Save;
}

export interface Save {
  suite: vscode.Uri;
  mostCalls: number;
}
