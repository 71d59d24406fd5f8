import { writeFile } from "node:fs/promises";
import * as vscode from "vscode";
import { codeOf, messageOf, UserError } from "../../core/errors";
import { snapshotOf } from "../datasets/sources";
import { nameOf, revealLine } from "../documents";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import { rememberedJudge } from "../settings";

/** Writes a suite beside the dataset and opens it. One that exists is opened as it is. */
export async function createSuite(dataset: vscode.Uri): Promise<void> {
  if (dataset.scheme !== "file") {
    throw new UserError("Save the dataset first: its suite is a file that stands beside it.");
  }
  const { inspectDataset, suitePathFor, suiteTemplate } = await loadEngine();
  const { mode } = await inspectDataset((await snapshotOf(dataset)).source);
  const text = suiteTemplate({ dataset: nameOf(dataset), mode, judge: rememberedJudge() });
  const suite = vscode.Uri.file(suitePathFor(dataset.fsPath));

  try {
    await writeFile(suite.fsPath, text, { flag: "wx" });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") {
      throw new UserError(`Cannot write ${nameOf(suite)}: ${messageOf(error)}`);
    }
    showInfo(`${nameOf(suite)} already exists, and was left as it is.`);
  }
  await revealLine(suite, 1, false);
}
