import * as vscode from "vscode";
import { checkPrompt, type PromptRows } from "../../app";
import { UserError } from "../../core/errors";
import type { Problem } from "../../core/problem";
import type { Column } from "../../core/prompts/authoring/columns";
import { asVariable, variableStart } from "../../core/prompts/authoring/variable-syntax";
import { formatOfPrompt } from "../../core/prompts/prompt-format";
import { formatCount, plural } from "../../core/runs/wording";
import { toDiagnostic } from "../documents";
import { shorten } from "../inert-text";
import type { PromptSuites } from "../prompts/prompt-suites";
import { parseOpenPrompt } from "./parse-open-prompt";
import { PreviewPanel } from "./preview-panel";
import { PromptDatasets } from "./prompt-datasets";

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

/** None in an untrusted workspace, as finding them runs the template. */
async function promptProblems(
  prompt: vscode.TextDocument,
  datasets: PromptDatasets,
): Promise<Problem[]> {
  if (!vscode.workspace.isTrusted) return [];
  const { template, problems } = await parseOpenPrompt(prompt);
  if (!template) return problems;

  const found = [...problems];
  for (const use of await datasets.of(prompt)) {
    const rows = await datasets.rows(use);
    if (rows instanceof UserError) found.push(unchecked(rows.message));
    else if (rows.count === 0) found.push(unchecked(rows.whyEmpty));
    else found.push(...(await checkPrompt(template, rows, use.suite)));
  }
  return found;
}

function unchecked(reason: string): Problem {
  return { line: 1, severity: "warning", message: `The variables are not checked. ${reason}` };
}

/** The columns of the prompt's datasets, when the cursor is inside a tag. */
async function completeVariable(
  prompt: vscode.TextDocument,
  position: vscode.Position,
  datasets: PromptDatasets,
): Promise<vscode.CompletionItem[]> {
  const text = prompt.getText();
  const format = formatOfPrompt(prompt.uri.path, text);
  const before = prompt.lineAt(position).text.slice(0, position.character);
  const start = variableStart(before, format, text);
  if (start === undefined) return [];
  const range = new vscode.Range(position.with({ character: start }), position);

  const items = new Map<string, vscode.CompletionItem>();
  for (const use of await datasets.of(prompt)) {
    const rows = await datasets.rows(use);
    if (rows instanceof UserError) continue;
    for (const column of rows.columns.all) {
      const insertText = asVariable(column.name, format);
      if (insertText === undefined || items.has(column.name)) continue;
      items.set(column.name, { ...describe(column, rows), insertText, range });
    }
  }
  return [...items.values()];
}

const INLINE_SAMPLE_LENGTH = 40;

function describe(column: Column, dataset: PromptRows): vscode.CompletionItem {
  const { name, sample, standsFor, rows } = column;
  const share = `${formatCount(rows)} of ${plural(dataset.count, "row")} of ${dataset.name}`;
  return {
    label: { label: name, description: shorten(sample, INLINE_SAMPLE_LENGTH) },
    kind: vscode.CompletionItemKind.Variable,
    detail: standsFor ? `The standard name of "${standsFor}", in ${share}` : `In ${share}`,
    documentation: sample,
    sortText: `${standsFor ? 1 : 0}${name}`,
  };
}
