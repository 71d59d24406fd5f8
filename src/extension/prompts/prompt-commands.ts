import * as vscode from "vscode";
import type { NextStep } from "../../core/compare/wording";
import { UserError } from "../../core/errors";
import { promptFormatOf } from "../../core/prompts/prompt-format";
import { isWholeRun } from "../../core/runs/whole-run";
import type { Dataset } from "../datasets/dataset";
import { locateFiles } from "../datasets/locate-files";
import { isSameUri, nameOf } from "../documents";
import { isDatasetName, isSuiteName } from "../file-kinds";
import { requireTrust } from "../judging/prepare";
import { showInfo } from "../messages";
import type { Services } from "../services";
import { callsPerSave } from "../settings";
import type { JudgeOnSave } from "./judge-on-save";
import { isJudgeFile, judges, type SuiteFiles } from "./prompt-suites";
import { writePromptSuite } from "./write-prompt-suite";

/** What a prompt's lenses do. From the palette, they are about the file in view. */
export class PromptCommands {
  constructor(
    private readonly services: Services,
    private readonly onSave: JudgeOnSave,
  ) {}

  async judge(clicked?: vscode.Uri, suite?: vscode.Uri, step?: NextStep): Promise<void> {
    const prompt = clicked ?? fileInView();
    const dataset = await this.datasetOf(suite ?? (await this.suiteOf(prompt)));
    await this.services.runner.run(dataset, { prompt, step });
  }

  async toggleOnSave(clicked?: vscode.Uri, named?: vscode.Uri): Promise<void> {
    const { onSave } = this;
    const file = clicked ?? fileInView();
    const suite = named ?? (await this.suiteOf(file));
    if (onSave.isOn(suite)) {
      await onSave.turn(suite, false);
      if (!clicked) showInfo(`${nameOf(suite)} is no longer judged on save.`);
      return;
    }
    requireTrust();
    await onSave.turn(suite, true);
    const dataset = await this.datasetOf(suite);
    const done = `Each save is now judged, in at most ${callsPerSave()} calls.`;
    const isOfJudge = (await this.services.suites.all()).some((one) => isJudgeFile(one, file));
    const own = isOfJudge ? dataset.history.all : dataset.lastRunsOf(file.fsPath);
    if (own.some((view) => isWholeRun(view.overview()))) {
      return showInfo(done);
    }
    showInfo(`${done} Judge it once in full, so that an edit has something to be compared with.`, {
      Judge: () => this.judge(file, suite),
    });
  }

  private async datasetOf(suite: vscode.Uri): Promise<Dataset> {
    const dataset = this.services.datasets.get((await locateFiles(suite)).dataset);
    await dataset.loaded;
    await dataset.evaluateWith(suite);
    return dataset;
  }

  private async suiteOf(file: vscode.Uri): Promise<vscode.Uri> {
    if (isSuiteName(file.path)) return file;
    const { suites, keys } = this.services;
    const found = (await suites.all()).filter(
      (files) => isSameUri(files.dataset, file) || judges(files, file) || isJudgeFile(files, file),
    );
    if (found.length > 0) return (await pickSuite(found)).suiteUri;
    if (isDatasetName(file.path) && !promptFormatOf(file.path)) {
      throw new UserError(`${nameOf(file)} has no suite. Run JudgeLens: Create Suite first.`);
    }
    if (!vscode.workspace.getWorkspaceFolder(file)) {
      throw new UserError(
        `Open the folder that holds ${nameOf(file)}, so that its suite is found.`,
      );
    }
    requireTrust();
    const written = await writePromptSuite(file, keys);
    suites.invalidate();
    return written;
  }
}

/** Asks only where there are several. */
export async function pickSuite(suites: SuiteFiles[]): Promise<SuiteFiles> {
  const items = suites.map((files) => ({
    label: vscode.workspace.asRelativePath(files.suiteUri),
    files,
  }));
  const title = "JudgeLens: which suite?";
  const picked = items[1] ? await vscode.window.showQuickPick(items, { title }) : items[0];
  if (!picked) throw new vscode.CancellationError();
  return picked.files;
}

export function fileInView(): vscode.Uri {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme === "file") return uri;
  throw new UserError("Open a prompt first. It must have been saved as a file.");
}
