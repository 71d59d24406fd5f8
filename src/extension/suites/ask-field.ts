import * as vscode from "vscode";
import type { Ambiguity } from "../../core/datasets/mapping";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import { inertInLabel } from "../inert-text";

/** Asks which of a dataset's fields is meant, and has the dataset read in that way. */
export async function askField(dataset: Dataset, { field, candidates }: Ambiguity): Promise<void> {
  const picked = await vscode.window.showQuickPick(
    candidates.map((path) => ({ label: inertInLabel(path), path })),
    {
      title: `JudgeLens: which field of ${nameOf(dataset.uri)} is the ${field}?`,
      placeHolder: `More than one could be the ${field}`,
      ignoreFocusOut: true,
    },
  );
  if (!picked) throw new vscode.CancellationError();
  dataset.answerWith({ ...dataset.link.answers, [field]: picked.path });
}
