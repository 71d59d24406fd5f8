import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine } from "../documents";
import { showInfo } from "../messages";
import { handOverAnswers, withFields, writeSuite } from "./create-suite";

export function offerToSaveAnswers(dataset: Dataset): void {
  if (dataset.uri.scheme !== "file") return;
  const said = Object.entries(dataset.link.answers)
    .map(([field, path]) => `"${path}" as the ${field}`)
    .join(" and ");
  showInfo(
    `${nameOf(dataset.uri)} is read with ${said} until this window closes. ` +
      "Save that in its suite, for later and for the command line?",
    { "Save in Suite": () => saveAnswers(dataset) },
  );
}

async function saveAnswers(dataset: Dataset): Promise<void> {
  const { suite, suiteUri } = await dataset.link.locate();
  if (!suiteUri) return saveInNewSuite(dataset);

  const document = await vscode.workspace.openTextDocument(suiteUri);
  const hadEdits = document.isDirty;
  const text = await withFields(document.getText(), { ...dataset.link.answers, ...suite?.fields });
  const edit = new vscode.WorkspaceEdit();
  edit.replace(suiteUri, new vscode.Range(0, 0, document.lineCount, 0), text);
  const done = (await vscode.workspace.applyEdit(edit)) && (hadEdits || (await document.save()));
  if (!done) throw new UserError(`Cannot write ${nameOf(suiteUri)}. Add its fields by hand.`);
  await handOverAnswers(dataset);

  if (!hadEdits) return reportSaved(suiteUri);
  showInfo(
    `The fields are in ${nameOf(suiteUri)}, among your unsaved edits. Save it to keep them.`,
  );
  await revealLine(suiteUri, 1, false);
}

async function saveInNewSuite(dataset: Dataset): Promise<void> {
  const { suite, isNew } = await writeSuite(dataset);
  if (isNew) return reportSaved(suite);
  throw new UserError(
    `${nameOf(suite)} is the suite of another dataset. Give ${nameOf(dataset.uri)} a name of its own.`,
  );
}

function reportSaved(suite: vscode.Uri): void {
  showInfo(`The fields are saved in ${nameOf(suite)}.`, {
    Open: () => revealLine(suite, 1, false),
  });
}
