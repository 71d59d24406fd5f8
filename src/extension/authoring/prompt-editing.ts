import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { toDiagnostic } from "../documents";
import type { PromptSuites } from "../prompts/prompt-suites";
import { PreviewPanel } from "./preview-panel";
import { PromptDatasets } from "./prompt-datasets";
import { promptProblems } from "./prompt-problems";
import { completeVariable } from "./variable-completion";

/** Keeps the diagnostics and the preview of the open prompts up to date. */
export class PromptEditing implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("judgelens.prompts");
  private readonly datasets: PromptDatasets;
  private readonly preview: PreviewPanel;
  private latestRefresh = 0;

  constructor(suites: PromptSuites, extensionUri: vscode.Uri, onDatasetChange: () => void) {
    this.datasets = new PromptDatasets(suites, onDatasetChange);
    this.preview = new PreviewPanel(extensionUri, suites, this.datasets);
  }

  dependsOn(uri: vscode.Uri): boolean {
    return this.datasets.has(uri);
  }

  async refresh(prompts: vscode.TextDocument[]): Promise<void> {
    const refresh = ++this.latestRefresh;
    this.preview.refresh();
    const paths = new Set(prompts.map(({ uri }) => uri.toString()));
    for (const [uri] of [...this.diagnostics]) {
      if (!paths.has(uri.toString())) this.diagnostics.delete(uri);
    }

    const uses = await Promise.all(prompts.map((prompt) => this.datasets.of(prompt)));
    this.datasets.keepOnly([...uses.flat(), ...this.preview.uses]);
    for (const prompt of prompts) {
      const { version } = prompt;
      const problems = await promptProblems(prompt, this.datasets);
      if (refresh !== this.latestRefresh) return;
      if (prompt.isClosed || prompt.version !== version) continue;
      this.diagnostics.set(
        prompt.uri,
        problems.map((problem) => toDiagnostic(problem, prompt)),
      );
    }
  }

  complete(
    prompt: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.CompletionItem[]> {
    return completeVariable(prompt, position, this.datasets);
  }

  showPreview(clicked: unknown): void {
    const uri =
      clicked instanceof vscode.Uri ? clicked : vscode.window.activeTextEditor?.document.uri;
    if (uri?.scheme !== "file") throw new UserError("Open a saved prompt file to preview it.");
    this.preview.show(uri);
  }

  dispose(): void {
    this.diagnostics.dispose();
    this.preview.dispose();
    this.datasets.dispose();
  }
}
