import type * as vscode from "vscode";
import type { RunView } from "../../app";

export interface ShownRun {
  view: RunView;
  dataset: vscode.Uri;
}

/** The panel, as far as the work that its own buttons start needs it. */
export interface RunDisplay {
  readonly shown: ShownRun | undefined;
  show(shown: ShownRun, rowId?: string): Promise<void>;
  showVariants(shown: ShownRun): Promise<void>;
  update(shown: ShownRun): Promise<void>;
}
