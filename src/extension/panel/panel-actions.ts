import type * as vscode from "vscode";
import type { RunView } from "../../app/run-view";

export interface ShownRun {
  view: RunView;
  dataset: vscode.Uri;
}

/** What the panel asks of the rest of the extension. */
export interface PanelActions {
  run(shown: ShownRun): void;
  stop(shown: ShownRun): void;
  retryErrors(shown: ShownRun): void;
  rejudge(shown: ShownRun, rowId: string): Promise<void>;
  revealRow(shown: ShownRun, rowId: string): void;
  chooseJudge(shown: ShownRun): void;
  isStale(shown: ShownRun, rowId: string): boolean;
  reopen(dataset: vscode.Uri, runId: string): Promise<ShownRun | undefined>;
}
