import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { nameOf } from "../documents";

/** A file's whole text, as a proposal found it and as it would leave it. */
export interface FileEdit {
  file: vscode.Uri;
  /** Undefined for a file that does not exist. */
  before: string | undefined;
  after: string;
}

const saving = new WeakSet<vscode.TextDocument>();

/** The editor reports the save of an accepted proposal as the user's own. */
export function isBeingAccepted(document: vscode.TextDocument): boolean {
  return saving.has(document);
}

/**
 * Makes all the edits as one step that Undo takes back, or none if a file has changed meanwhile.
 * Then it saves the files, except those that had unsaved edits, which it gives back.
 */
export async function applyEdits(edits: FileEdit[]): Promise<{ unsaved: vscode.Uri[] }> {
  const open = await Promise.all(
    edits.map(async ({ file }) =>
      existsSync(file.fsPath) ? vscode.workspace.openTextDocument(file) : undefined,
    ),
  );
  const whole = new vscode.WorkspaceEdit();
  const unsaved: vscode.Uri[] = [];
  for (const [index, { file, before, after }] of edits.entries()) {
    const document = open[index];
    if (!isSameText(document?.getText(), before)) {
      throw new UserError(
        `${nameOf(file)} has changed since this was proposed, so nothing was written. Undo that change, or ask for a new proposal.`,
      );
    }
    // Undo in a new file does nothing unless its text came as an edit.
    if (!document) whole.createFile(file);
    whole.replace(file, new vscode.Range(0, 0, document?.lineCount ?? 0, 0), asTyped(after) ?? "");
    if (document?.isDirty) unsaved.push(file);
  }
  if (!(await vscode.workspace.applyEdit(whole))) {
    const names = edits.map(({ file }) => nameOf(file)).join(" or ");
    throw new UserError(`Cannot write ${names}. Make it writable, and try again.`);
  }
  for (const { file } of edits.filter((edit) => !unsaved.includes(edit.file))) {
    if (!(await save(await vscode.workspace.openTextDocument(file)))) unsaved.push(file);
  }
  return { unsaved };
}

async function save(document: vscode.TextDocument): Promise<boolean> {
  saving.add(document);
  try {
    return !document.isDirty || (await document.save());
  } finally {
    saving.delete(document);
  }
}

export function isSameText(one: string | undefined, other: string | undefined): boolean {
  return asTyped(one) === asTyped(other);
}

/** The editor hides a byte order mark, and writes the file's own line endings. */
function asTyped(text: string | undefined): string | undefined {
  return text?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}
