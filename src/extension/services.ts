import type * as vscode from "vscode";
import type { Datasets } from "./datasets/datasets";
import type { Gates } from "./gate/gates";
import type { Keys } from "./judging/keys";
import type { Runner } from "./judging/runner";
import type { PromptSuites } from "./prompts/prompt-suites";
import type { PromptWorks } from "./prompts/prompt-work";
import type { ProposalDiffs } from "./proposals/proposal-diffs";

/** What activation makes once, for the commands and the panel to work with. */
export interface Services {
  datasets: Datasets;
  runner: Runner;
  gates: Gates;
  keys: Keys;
  suites: PromptSuites;
  prompts: PromptWorks;
  diffs: ProposalDiffs;
  /** The editor's own, so that no file of a cloned repository can opt anyone in to judging on save. */
  state: vscode.Memento;
}
