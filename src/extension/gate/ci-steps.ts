// What is left to do after Set up CI. It is too long for a notification, so it is a read-only text.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { CiPlan } from "../../app";

const SCHEME = "judgelens-ci";

export function registerCiSteps(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => query,
  });
}

export async function showCiSteps({ path, suites, todo }: CiPlan): Promise<void> {
  const query = [
    "# Still to do",
    `${basename(path)} is written. It gates ${suites.join(", ")}.`,
    ...todo.map((step, index) => `${index + 1}. ${step}`),
  ].join("\n\n");
  // The editor wraps Markdown's long lines.
  const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Still to do.md", query });
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    preview: false,
  });
}
