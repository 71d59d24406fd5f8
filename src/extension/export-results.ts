import { readFile } from "node:fs/promises";
import { join, parse } from "node:path";
import * as vscode from "vscode";
import type { RunView } from "../app";
import { UserError } from "../core/errors";
import type { Dataset } from "./datasets/dataset";
import { nameOf, revealLine } from "./documents";
import { loadEngine } from "./load-engine";
import { showInfo } from "./messages";

/** Asks where to, and writes the run in the format that the file's name ends in. */
export async function exportResults(state: Dataset, view: RunView): Promise<void> {
  const dataset = state.uri;
  if (view.overview().state === "running") {
    throw new UserError(`${nameOf(dataset)} is still being judged. Let it finish, or stop it.`);
  }
  const path = dataset.scheme === "file" ? dataset.fsPath : undefined;
  const target = await vscode.window.showSaveDialog({
    title: `Export the results of ${nameOf(dataset)} as .jsonl, .json, .csv, .md, .html or .xml`,
    saveLabel: "Export",
    defaultUri: path === undefined ? undefined : resultsBeside(path),
    filters: {
      JSONL: ["jsonl"],
      JSON: ["json"],
      CSV: ["csv"],
      "Markdown report": ["md"],
      "HTML report": ["html"],
      "JUnit XML": ["xml"],
    },
  });
  if (!target) return;
  if (target.scheme !== "file") {
    throw new UserError("Export to a folder on the machine that holds the workspace.");
  }
  const { exportRun, exportVariants } = await loadEngine();
  // A file that is gone, or cannot be read, leaves the run as it was judged.
  await state.reread().catch(() => undefined);
  const [first, ...others] = state.variants.runsBeside(view).map((one) => state.present(one));
  if (first && isPage(target)) await exportVariants([first, ...others], target.fsPath);
  else await exportRun(state.present(view), target.fsPath, path);
  showInfo(`The results are in ${nameOf(target)}.`, { Open: () => open(target) });
}

/** A report is mostly tables, which are hard to read as source. */
function open(file: vscode.Uri): Thenable<unknown> {
  if (isPage(file)) return showPage(file);
  return /\.md$/i.test(file.path)
    ? vscode.commands.executeCommand("markdown.showPreview", file)
    : revealLine(file, 1, false);
}

function isPage({ path }: vscode.Uri): boolean {
  return /\.html$/i.test(path);
}

/** In a tab, as the user's browser cannot open a file of a remote workspace. */
async function showPage(file: vscode.Uri): Promise<void> {
  const page = await readFile(file.fsPath, "utf8");
  const options = { enableScripts: true, localResourceRoots: [] };
  const { Active } = vscode.ViewColumn;
  vscode.window.createWebviewPanel("judgelens.report", nameOf(file), Active, options).webview.html =
    page;
}

function resultsBeside(datasetPath: string): vscode.Uri {
  const { dir, name } = parse(datasetPath);
  return vscode.Uri.file(join(dir, `${name}.results.jsonl`));
}
