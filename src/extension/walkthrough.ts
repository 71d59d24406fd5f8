import * as vscode from "vscode";

/** The steps of the walkthrough in package.json. */
export type WalkthroughStep = "example" | "evaluate" | "rejudge" | "save" | "label" | "gate";

/** A step is ticked when its work is done, by whatever route, and not when its button is pressed. */
export function completeStep(step: WalkthroughStep): void {
  void vscode.commands.executeCommand("setContext", `judgelens.done.${step}`, true);
}
