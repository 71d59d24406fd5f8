import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { isOneOff, nameOf, openDocument, rootOf } from "../documents";
import { isDatasetName } from "../file-kinds";
import { loadEngine } from "../load-engine";
import { sourceAt } from "../one-off/one-off";
import { type Snapshot, UnreadableText } from "./row-index";

/** What the editor shows for bytes that it could not decode. */
const REPLACEMENT = "\uFFFD";
const FORMAT_LANGUAGES = ["jsonl", "json", "yaml", "csv", "tsv"];

/** The dataset as the user sees it now: the editor's text if it is open, else the file. */
export async function snapshotOf(uri: vscode.Uri): Promise<Snapshot> {
  const snapshot = await read(uri);
  return { ...snapshot, source: { ...snapshot.source, root: rootOf(uri) } };
}

async function read(uri: vscode.Uri): Promise<Snapshot> {
  if (isOneOff(uri)) return { source: await sourceAt(uri) };
  const { fileSource, textSource } = await loadEngine();
  const path = uri.scheme === "file" ? uri.fsPath : undefined;
  const isOnDisk = path !== undefined && existsSync(path);
  const document = openDocument(uri);
  if (!document) {
    if (isOnDisk) return { source: fileSource(path) };
    throw missing(uri);
  }

  const name = nameWithFormat(document);
  const text = document.getText();
  const lostAt = text.indexOf(REPLACEMENT);
  if (lostAt >= 0 && isOnDisk && document.encoding.startsWith("utf8")) {
    if (!document.isDirty) return { source: { ...fileSource(path), name }, text };
    if (!isUtf8(await readFile(path))) {
      throw lostCharacters(nameOf(uri), document.positionAt(lostAt));
    }
  }
  return { source: textSource(name, text, path), text, readsText: true };
}

/** For an edited text that lost characters when the editor decoded it. */
function lostCharacters(name: string, { line, character }: vscode.Position): UnreadableText {
  const message =
    `${name} is not UTF-8, so the editor shows ${REPLACEMENT} for some of its characters, and ` +
    "saving would lose them. Undo your edits, then use Reopen with Encoding in the status " +
    "bar. A file from Excel is usually Windows 1252.";
  const place = { line: line + 1, column: character + 1, endColumn: character + 2 };
  return new UnreadableText({ ...place, severity: "error", message });
}

/** Where neither the name nor the language tells the format, the reader goes by the text. */
function nameWithFormat({ uri, languageId }: vscode.TextDocument): string {
  const byLanguage = !isDatasetName(uri.path) && FORMAT_LANGUAGES.includes(languageId);
  return byLanguage ? `${nameOf(uri)}.${languageId}` : nameOf(uri);
}

function missing(uri: vscode.Uri): UserError {
  const cure = "right-click it and choose Evaluate with JudgeLens.";
  return new UserError(
    uri.scheme === "file"
      ? `${nameOf(uri)} has been deleted or moved. Restore or find the file, then ${cure}`
      : `${nameOf(uri)} has been saved as a file, or closed. If you saved it, ${cure}`,
  );
}
