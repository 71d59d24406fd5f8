import type * as vscode from "vscode";

interface ExampleActions {
  evaluate(uri: vscode.Uri): Promise<void>;
}

export function openExample(actions: ExampleActions): ExampleActions {
  return actions;
}
