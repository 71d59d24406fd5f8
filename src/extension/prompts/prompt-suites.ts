import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import type { Suite } from "../../core/suite/schema";
import { targetFilesOf } from "../../core/suite/target-files";
import { locateFiles } from "../datasets/locate-files";
import { findFiles, isSameUri, matches, SUITE_SELECTOR, watchFiles } from "../documents";

/** A suite, and the files that it ties together. */
export interface SuiteFiles {
  suiteUri: vscode.Uri;
  suite: Suite;
  dataset: vscode.Uri;
  prompts: vscode.Uri[];
  /** The files and folders that its programs depend on. */
  targetFiles: vscode.Uri[];
}

/** Knows which suites, and so which datasets, use a prompt file. It reads nothing until asked. */
export class PromptSuites implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  /** Fires when a suite is made, saved or deleted. */
  readonly onDidChange = this.changes.event;
  private found: Promise<SuiteFiles[]> | undefined;
  private lastFound: SuiteFiles[] = [];
  /** A half-typed suite keeps the files that it last named. */
  private readonly lastRead = new Map<string, SuiteFiles>();
  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    watchFiles(SUITE_SELECTOR.pattern, () => this.invalidate()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.invalidate()),
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (matches(SUITE_SELECTOR, document)) this.invalidate();
    }),
  );

  /** In the order of their paths. */
  all(): Promise<SuiteFiles[]> {
    return (this.found ??= this.find());
  }

  async using(prompt: vscode.Uri): Promise<SuiteFiles[]> {
    const suites = await this.all();
    return suites.filter(({ prompts }) => prompts.some((one) => isSameUri(one, prompt)));
  }

  /** As last found, for a caller that cannot wait. */
  firstUsing(prompt: vscode.Uri): SuiteFiles | undefined {
    return this.lastFound.find(({ prompts }) => prompts.some((one) => isSameUri(one, prompt)));
  }

  /** For a change that must be seen before the watcher reports it. */
  invalidate(): void {
    this.found = undefined;
    this.changes.fire();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async find(): Promise<SuiteFiles[]> {
    const uris = await findFiles(SUITE_SELECTOR.pattern);
    const suites = await Promise.all(uris.map((uri) => this.read(uri)));
    return (this.lastFound = suites.filter((files) => files !== undefined));
  }

  private async read(suiteUri: vscode.Uri): Promise<SuiteFiles | undefined> {
    try {
      const { dataset, suite = {} } = await locateFiles(suiteUri);
      const uriOf = (path: string): vscode.Uri =>
        vscode.Uri.file(resolve(dirname(suiteUri.fsPath), path));
      const prompts = [suite.prompt ?? []].flat().map(uriOf);
      const targetFiles = targetFilesOf(suite).map(uriOf);
      this.lastRead.set(suiteUri.toString(), { suiteUri, suite, dataset, prompts, targetFiles });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
    return this.lastRead.get(suiteUri.toString());
  }
}
