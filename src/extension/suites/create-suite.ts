import { writeFile } from "node:fs/promises";
import * as vscode from "vscode";
import type { Inspection } from "../../app";
import type { FieldMap, FieldName } from "../../core/datasets/mapping";
import { codeOf, messageOf, UserError } from "../../core/errors";
import type { ModelSpec } from "../../core/models/model";
import type { Dataset } from "../datasets/dataset";
import { snapshotOf } from "../datasets/snapshot";
import { isOneOff, nameOf, revealLine } from "../documents";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import { rememberedJudge } from "../settings";
import { askField } from "./ask-field";

/** Writes a suite beside the dataset and opens it. One that exists is opened as it is. */
export async function createSuite(dataset: Dataset): Promise<void> {
  const { suite, isNew } = await writeSuite(dataset, rememberedJudge());
  if (!isNew) showInfo(`${nameOf(suite)} already exists, and was left as it is.`);
  await revealLine(suite, 1, false);
}

/** Writes a suite that holds the answers about the dataset's fields, unless its name is taken. */
async function writeSuite(
  dataset: Dataset,
  judge?: ModelSpec,
): Promise<{ suite: vscode.Uri; isNew: boolean }> {
  const { uri, link } = dataset;
  if (isOneOff(uri)) throw new UserError("A suite belongs to a dataset. Open one first.");
  if (uri.scheme !== "file") {
    throw new UserError("Save the dataset first: its suite is a file that stands beside it.");
  }
  await dataset.loaded;
  const { inspectDataset, suitePathFor, suiteTemplate } = await loadEngine();
  const { source } = await snapshotOf(uri);
  const inspect = (): Promise<Inspection> => inspectDataset({ ...source, fields: link.fields });
  let found = await inspect();
  // The mode is not known while a field is in doubt.
  while (found.ambiguity && !link.exists) {
    await askField(dataset, found.ambiguity);
    found = await inspect();
  }
  const { mode } = found;
  const template = suiteTemplate({ dataset: nameOf(uri), mode, judge });
  const suite = vscode.Uri.file(suitePathFor(uri.fsPath));
  const text = await withFields(template, link.answers);

  try {
    await writeFile(suite.fsPath, text, { flag: "wx" });
  } catch (error) {
    if (codeOf(error) === "EEXIST") return { suite, isNew: false };
    throw new UserError(`Cannot write ${nameOf(suite)}: ${messageOf(error)}`);
  }
  await handOverAnswers(dataset);
  return { suite, isNew: true };
}

/** Like `writeSuite`, for a dataset that is known to have none. */
export async function writeOwnSuite(dataset: Dataset, judge?: ModelSpec): Promise<vscode.Uri> {
  const { suite, isNew } = await writeSuite(dataset, judge);
  if (isNew) return suite;
  throw new UserError(
    `${nameOf(suite)} is the suite of another dataset. Give ${nameOf(dataset.uri)} a name of its own.`,
  );
}

/** Edits the suite in a way that Undo takes back, and saves it unless it had unsaved edits. */
export async function rewriteSuite(
  suite: vscode.Uri,
  rewrite: (text: string) => string | Promise<string>,
): Promise<{ saved: boolean }> {
  const document = await vscode.workspace.openTextDocument(suite);
  const hadEdits = document.isDirty;
  const text = await rewrite(document.getText());
  const edit = new vscode.WorkspaceEdit();
  edit.replace(suite, new vscode.Range(0, 0, document.lineCount, 0), text);
  const done = (await vscode.workspace.applyEdit(edit)) && (hadEdits || (await document.save()));
  if (!done) throw new UserError(`Cannot write ${nameOf(suite)}. Change it by hand.`);
  return { saved: !hadEdits };
}

export async function withFields(suiteText: string, fields: FieldMap): Promise<string> {
  const { withField } = await loadEngine();
  const entries = Object.entries(fields) as [FieldName, string][];
  return entries.reduce((text, [field, path]) => withField(text, field, path), suiteText);
}

/** Once the suite holds the answers, it alone speaks: taking one out brings the question back. */
export async function handOverAnswers(dataset: Dataset): Promise<void> {
  await dataset.lookForSuite();
  dataset.answerWith({});
}
