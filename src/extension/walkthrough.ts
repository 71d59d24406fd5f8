import * as vscode from "vscode";
import { debounced } from "./timing";

/** The steps of the walkthrough in package.json. */
export type WalkthroughStep =
  "example" | "improve" | "evaluate" | "rejudge" | "save" | "label" | "gate";

/** Time for a page that has just opened to start listening. */
const OPENING_MS = 1000;

const done = new Set<WalkthroughStep>();

/** A step is ticked when its work is done, by whatever route, and not when its button is pressed. */
export function completeStep(step: WalkthroughStep): void {
  done.add(step);
  void signal(step);
}

/** The editor hears of no step until a walkthrough has been opened, so it is told again then. */
export function registerWalkthrough(): vscode.Disposable {
  const repeat = debounced(() => done.forEach((step) => void signal(step)), OPENING_MS);
  return vscode.Disposable.from(
    repeat,
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
      if (opened.some(isEditorsOwnPage)) repeat.request();
    }),
  );
}

/** Such as the walkthrough, which extensions cannot tell from the others. */
export function isEditorsOwnPage(tab: vscode.Tab): boolean {
  return tab.input === undefined;
}

/** A key that is already true when the editor starts to listen would never tick its step. */
async function signal(step: WalkthroughStep): Promise<void> {
  for (const value of [true, false]) {
    await vscode.commands.executeCommand("setContext", `judgelens.done.${step}`, value);
  }
}
