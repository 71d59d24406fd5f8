import type * as vscode from "vscode";
import type { RunView, Workspace } from "../../app";
import type { NextStep } from "../../core/compare/wording";
import type { RunFacts } from "../../core/runs/history";
import type { RowSummary } from "../../core/runs/view";
import type { ListedRow, RunSnapshot } from "../../protocol/messages";
import type { JudgeDiagnostics } from "../diagnostics/judge-diagnostics";
import type { DiagnosticWish } from "../diagnostics/offer";
import type { DatasetLabels } from "../labels/dataset-labels";

export interface ShownRun {
  view: RunView;
  dataset: vscode.Uri;
}

/** What the panel asks of the rest of the extension. */
export interface PanelActions {
  run(shown: ShownRun): void;
  takeStep(shown: ShownRun, step: NextStep): void;
  stop(shown: ShownRun): void;
  retryErrors(shown: ShownRun): void;
  rejudge(shown: ShownRun, rowId: string): Promise<void>;
  revealRow(shown: ShownRun, rowId: string): void;
  chooseJudge(shown: ShownRun): void;
  export(shown: ShownRun): void;
  runGate(shown: ShownRun): void;
  setBaseline(shown: ShownRun): void;
  setUpCi(shown: ShownRun): void;
  suiteOf(shown: ShownRun): vscode.Uri | undefined;
  /** How a judged row stands in the dataset now. */
  rowNow(shown: ShownRun, row: RowSummary): Pick<ListedRow, "line" | "stale">;
  runNow(shown: ShownRun): Pick<RunSnapshot, "busy" | "outdated" | "standing" | "step" | "gate">;
  /** Takes the verdicts off this dataset's lines, and puts those of any other back. */
  hideVerdicts(shown: ShownRun | undefined): void;
  labelsOf(shown: ShownRun): DatasetLabels;
  diagnosticsOf(shown: ShownRun): JudgeDiagnostics;
  planDiagnostic(shown: ShownRun, wish: DiagnosticWish): void;
  startDiagnostic(shown: ShownRun): void;
  storeOf(shown: ShownRun): Promise<Workspace>;
  /** Shows another run of the same store. */
  openRun(shown: ShownRun, run: RunFacts): Promise<void>;
  /** Opens a row's two outputs in the diff editor, or else the two prompts. */
  openDiff(shown: ShownRun, base: RunView, rowId: string | undefined): Promise<void>;
  reopen(dataset: vscode.Uri, runId: string): Promise<ShownRun | undefined>;
}
