import type * as vscode from "vscode";
import type { RunView } from "../../app";

export interface ShownRun {
  view: RunView;
  dataset: vscode.Uri;
}

/** The panel, as far as the work that its own buttons start needs it. */
export interface RunDisplay {
  show(shown: ShownRun, rowId?: string): Promise<void>;
  update(shown: ShownRun): Promise<void>;
}
