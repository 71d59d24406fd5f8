import * as vscode from "vscode";
import type { GateRequest } from "../../app";
import { UserError } from "../../core/errors";
import { needsNoJudge } from "../../core/suite/resolve-judges";
import type { Dataset } from "../datasets/dataset";
import { readAsEdited } from "../datasets/locate-files";
import { isOneOff, nameOf, openDocument } from "../documents";
import type { Keys } from "../judging/keys";
import { prepareTask, requireTrust } from "../judging/prepare";
import type { Engine } from "../load-engine";
import { showWarning } from "../messages";

/** A gate and a baseline start from the same request. */
export function prepareGateTask<Prepared>(
  dataset: Dataset,
  keys: Keys,
  make: (request: GateRequest, engine: Engine) => Promise<Prepared>,
  onPlan?: GateRequest["onPlan"],
): Promise<Prepared> {
  requireTrust();
  requireFile(dataset);
  return prepareTask(dataset, keys, { readText: readAsEdited, onPlan }, (request, engine) => {
    // CI asks no judge about a suite of checks alone, and the two must agree.
    const defaultJudge = needsNoJudge(request.suite) ? undefined : request.defaultJudge;
    return make({ ...request, defaultJudge }, engine);
  });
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
