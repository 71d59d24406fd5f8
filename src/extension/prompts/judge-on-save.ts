import * as vscode from "vscode";
import { isSameUri, renamedUri, rootOf } from "../documents";
import type { Save } from "../judging/job";
import { loadEngine } from "../load-engine";
import { attempt, logFailure } from "../messages";
import { isBeingAccepted } from "../proposals/apply-edit";
import type { Services } from "../services";
import { callsPerSave } from "../settings";
import { isJudgeFile, judges, type SuiteFiles } from "./prompt-suites";

const KEY = "judgeOnSave:v1";

/** Judges the suites that the user has opted in, when one of their files is saved on purpose. */
export class JudgeOnSave implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly deliberate = new WeakSet<vscode.TextDocument>();
  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
      const isByHand = reason === vscode.TextDocumentSaveReason.Manual;
      if (isByHand && !isBeingAccepted(document)) this.deliberate.add(document);
      else this.deliberate.delete(document);
    }),
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (this.deliberate.delete(document)) void attempt(() => this.saved(document.uri));
    }),
    vscode.workspace.onDidRenameFiles(({ files }) => void attempt(() => this.renamed(files))),
  );

  constructor(private readonly services: Services) {}

  isOn(suite: vscode.Uri): boolean {
    return this.optedIn.includes(suite.toString());
  }

  async turn(suite: vscode.Uri, on: boolean): Promise<void> {
    const others = this.optedIn.filter((one) => one !== suite.toString());
    await this.services.state.update(KEY, on ? [...others, suite.toString()] : others);
    this.changes.fire();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private get optedIn(): string[] {
    return this.services.state.get<string[]>(KEY, []);
  }

  /** The choice goes with the suite, and a later suite of the old name starts with it off. */
  private async renamed(files: vscode.FileRenameEvent["files"]): Promise<void> {
    const { optedIn } = this;
    const now = optedIn.map((one) => renamedUri(vscode.Uri.parse(one), files)?.toString() ?? one);
    if (now.every((one, index) => one === optedIn[index])) return;
    await this.services.state.update(KEY, now);
    this.changes.fire();
  }

  private async saved(file: vscode.Uri): Promise<void> {
    if (this.optedIn.length === 0 || !vscode.workspace.isTrusted) return;
    const { datasets, runner, suites } = this.services;
    const touched: (SuiteFiles & Pick<Save, "tests">)[] = [];
    for (const one of (await suites.all()).filter(({ suiteUri }) => this.isOn(suiteUri))) {
      const tests: Save["tests"] = isJudgeFile(one, file) ? ["labels"] : [];
      if (has(one, file) || (await includes(one, file))) tests.push("run");
      if (tests.length > 0) touched.push({ ...one, tests });
    }
    const mostCalls = Math.floor(callsPerSave() / touched.flatMap(({ tests }) => tests).length);
    await Promise.all(
      touched.map(({ suiteUri: suite, dataset, tests }) =>
        attempt(() => runner.runSave(datasets.get(dataset), { suite, file, mostCalls, tests })),
      ),
    );
  }
}

async function includes({ suiteUri, prompts }: SuiteFiles, file: vscode.Uri): Promise<boolean> {
  const { filesReadBy } = await loadEngine();
  const root = rootOf(suiteUri);
  for (const prompt of prompts) {
    // An unreadable prompt is no reason to complain at the save of some other file.
    const paths = await filesReadBy(prompt.fsPath, root).catch(logFailure);
    if (paths?.some((path) => isSameUri(vscode.Uri.file(path), file))) return true;
  }
  return false;
}

function has(files: SuiteFiles, file: vscode.Uri): boolean {
  const { suiteUri, dataset, targetFiles } = files;
  const inside = (folder: vscode.Uri): boolean =>
    file.toString().startsWith(`${folder.toString()}/`);
  return (
    judges(files, file) ||
    [suiteUri, dataset, ...targetFiles].some((one) => isSameUri(one, file)) ||
    targetFiles.some(inside)
  );
}
