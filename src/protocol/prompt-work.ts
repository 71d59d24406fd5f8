// What the panel's page needs to show work on a prompt, which may have no suite, dataset or run.

import type { ShownImprove } from "./improve";
import type { ShownGenerating } from "./generating";
import type { TaskActivity } from "./tasks";

/** What each step shows, by its kind. */
export interface ShownSteps {
  improve: ShownImprove;
  generate: ShownGenerating;
}

export type StepKind = keyof ShownSteps;

export type ShownStep = { [Kind in StepKind]: { kind: Kind; view: ShownSteps[Kind] } }[StepKind];

export interface PromptSnapshot {
  /** The prompt's URI. */
  prompt: string;
  name: string;
  step: ShownStep;
  task?: TaskActivity;
  /** There are results to go back to. */
  hasResults: boolean;
}
