import * as vscode from "vscode";
import type { GatePlan } from "../../app/gate/plan-gate";
import { UserError } from "../../core/errors";
import { needsNoJudge } from "../../core/suite/resolve-judges";
import type { Dataset } from "../datasets/dataset";
import { readAsEdited } from "../datasets/locate-files";
import { isOneOff, nameOf, openDocument } from "../documents";
import type { Keys } from "../judging/keys";
import { planWith } from "../judging/prepare";
import { loadEngine } from "../load-engine";
import { showWarning } from "../messages";

export async function gatePlanFor(dataset: Dataset, keys: Keys): Promise<GatePlan> {
  requireFile(dataset);
  const { planGate } = await loadEngine();
  const planned = await planWith(dataset, keys, { readText: readAsEdited }, (request, place) => {
    // CI asks no judge about a suite of checks alone, and the two must agree.
    const defaultJudge = needsNoJudge(request.suite) ? undefined : request.defaultJudge;
    return planGate({ ...request, defaultJudge }, place);
  });
  // The judge may only just have been chosen.
  await dataset.lookForSuite();
  return planned;
}

/** CI sees files, so what is made for it must not rest on unsaved edits. */
export async function requireSaved(
  dataset: Dataset,
  others: (string | undefined)[],
  again: () => Promise<void>,
): Promise<void> {
  requireFile(dataset);
  const { suiteUri } = await dataset.link.locate();
  const unsaved = [dataset.uri.fsPath, suiteUri?.fsPath, ...others].flatMap((path) => {
    const document = path === undefined ? undefined : openDocument(vscode.Uri.file(path));
    return document?.isDirty ? [document] : [];
  });
  if (unsaved.length === 0) return;
  const names = unsaved.map(({ uri }) => nameOf(uri)).join(" and ");
  showWarning(`Save ${names} first: CI sees only what is in the files.`, {
    "Save and Go On": async () => {
      for (const document of unsaved) await document.save();
      await again();
    },
  });
  throw new vscode.CancellationError();
}

function requireFile({ uri }: Dataset): void {
  if (isOneOff(uri)) throw new UserError("A gate guards a dataset. Open one first.");
  if (uri.scheme !== "file") {
    throw new UserError("Save the dataset first: its baseline is a file that stands beside it.");
  }
}
