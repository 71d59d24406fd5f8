import type * as vscode from "vscode";
import type { RunView } from "../../app";
import type { Dataset } from "../datasets/dataset";
import { failuresLens } from "../failures/failures-lens";
import { improveLens } from "../improve/improve-lens";
import { generateLens } from "../generate/generate-lens";
import type { SuiteFiles } from "./prompt-suites";
import type { PromptWork } from "./prompt-work";

/** What a step's lens goes by. A lone prompt has only its document. */
export interface LensPlace {
  document: vscode.TextDocument;
  work: PromptWork | undefined;
  state: vscode.Memento;
  files?: SuiteFiles;
  dataset?: Dataset;
  /** The prompt's last run for each variant. */
  views: RunView[];
}

/** Gives no lens where its step makes no sense yet. */
type StepLens = (place: LensPlace) => vscode.Command[];

/** In the order that an author takes the steps. */
const STEP_LENSES: StepLens[] = [generateLens, failuresLens, improveLens];

export function stepLenses(place: LensPlace): vscode.Command[] {
  return STEP_LENSES.flatMap((lens) => lens(place));
}
