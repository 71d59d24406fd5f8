import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { hasConfigName } from "../../core/promptfoo/detect";
import type { Suite } from "../../core/suite/schema";
import { targetFilesOf } from "../../core/suite/target-files";
import {
  hasSuiteBeside,
  locateFiles,
  looksLikeConfig,
  readAsEdited,
} from "../datasets/locate-files";
import { findFiles, isSameUri, matches, rootOf, SUITE_SELECTOR, watchFiles } from "../documents";
import { loadEngine } from "../load-engine";

const CONFIGS = "**/{promptfooconfig*,*.promptfoo.*}";

/** A suite, and the files that it ties together. */
export interface SuiteFiles {
  /** A promptfoo config with no suite beside it is its own. */
  suiteUri: vscode.Uri;
  suite: Suite;
  dataset: vscode.Uri;
  prompts: vscode.Uri[];
  /** Those of a promptfoo config, which only the config can fill. */
  configPrompts: vscode.Uri[];
  /** The files and folders that its programs depend on. */
  targetFiles: vscode.Uri[];
  /** The judge's prompt, instructions and guidelines. */
  judgeFiles: vscode.Uri[];
}

export function judges({ prompts, configPrompts }: SuiteFiles, prompt: vscode.Uri): boolean {
  return [...prompts, ...configPrompts].some((one) => isSameUri(one, prompt));
}

export function isJudgeFile({ judgeFiles }: SuiteFiles, file: vscode.Uri): boolean {
  return judgeFiles.some((one) => isSameUri(one, file));
}

async function configPromptsOf(dataset: vscode.Uri): Promise<vscode.Uri[]> {
  if (!looksLikeConfig(dataset)) return [];
  const { configPromptFiles } = await loadEngine();
  const place = { root: rootOf(dataset), readText: readAsEdited };
  const paths = (await configPromptFiles(dataset.fsPath, place)) ?? [];
  return paths.map((path) => vscode.Uri.file(path));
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
    watchFiles(CONFIGS, () => this.invalidate()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.invalidate()),
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (matches(SUITE_SELECTOR, document) || hasConfigName(document.uri.path)) this.invalidate();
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

  /** Also the promptfoo configs that name the prompt, and the suites whose judge reads the file. */
  async judging(file: vscode.Uri): Promise<SuiteFiles[]> {
    return (await this.all()).filter((files) => judges(files, file) || isJudgeFile(files, file));
  }

  /** As last found, for a caller that cannot wait. */
  firstUsing(prompt: vscode.Uri): SuiteFiles | undefined {
    return this.lastFound.find((files) => judges(files, prompt) || isJudgeFile(files, prompt));
  }

  /** As last found: whether a judge reads the file, and no suite judges it as a prompt. */
  isOfJudge(file: vscode.Uri | undefined): boolean {
    const files = file && this.firstUsing(file);
    return file !== undefined && files !== undefined && !judges(files, file);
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
    const configs = (await findFiles(CONFIGS)).filter(
      (uri) => hasConfigName(uri.path) && !hasSuiteBeside(uri),
    );
    const uris = [...(await findFiles(SUITE_SELECTOR.pattern)), ...configs];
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
      const configPrompts = await configPromptsOf(dataset);
      this.lastRead.set(suiteUri.toString(), {
        suiteUri,
        suite,
        dataset,
        prompts,
        configPrompts,
        targetFiles,
        judgeFiles: (suite.loaded?.files ?? []).map(({ name }) => uriOf(name)),
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
    return this.lastRead.get(suiteUri.toString());
  }
}
