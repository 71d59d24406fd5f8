import type * as vscode from "vscode";
import type { RunView } from "../../app";
import type { JudgeTabWish } from "../../protocol/messages";
import type { StepKind } from "../../protocol/prompt-work";
import type { PromptWork } from "../prompts/prompt-work";

export interface ShownRun {
  view: RunView;
  dataset: vscode.Uri;
}

/** The panel, as far as the work that its own buttons start needs it. */
export interface RunDisplay {
  readonly shown: ShownRun | undefined;
  show(shown: ShownRun, rowId?: string): Promise<void>;
  showVariants(shown: ShownRun): Promise<void>;
  showJudge(shown: ShownRun, wish?: JudgeTabWish): Promise<void>;
  showPrompt(work: PromptWork, kind: StepKind): Promise<void>;
  update(shown: ShownRun): Promise<void>;
}
