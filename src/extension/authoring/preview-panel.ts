import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { type Preview, type PreviewRequest, previewRequestSchema } from "../../protocol/preview";
import { editorsOf, isSameUri, nameOf, renamedUri, revealLine } from "../documents";
import { loadPage } from "../panel/page-html";
import type { PromptSuites } from "../prompts/prompt-suites";
import { type Content, only, previewOfRow, previewOfSample, UNTRUSTED } from "./preview-content";
import type { DatasetUse, PromptDatasets } from "./prompt-datasets";
import { isPrompt } from "./prompt-documents";

const VIEW_TYPE = "judgelens.preview";
/** Planning reads every row, so for a large dataset it waits until the typing or stepping stops. */
const PAUSE_BEFORE_LARGE_PLAN_MS = 1000;

/** The one preview. It follows the prompt that is being edited, and keeps its row. */
export class PreviewPanel implements vscode.Disposable {
  /** The datasets of the prompt that is shown. */
  uses: DatasetUse[] = [];
  private panel: vscode.WebviewPanel | undefined;
  private prompt: vscode.Uri | undefined;
  private chosen = 0;
  private rowNumber = 1;
  private shown: Preview | undefined;
  private latestUpdate = 0;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly suites: PromptSuites,
    private readonly datasets: PromptDatasets,
  ) {}

  show(prompt: vscode.Uri): void {
    const own = editorsOf(prompt)[0]?.viewColumn;
    const beside = own === undefined ? vscode.ViewColumn.Beside : own + 1;
    this.panel ??= this.open(beside);
    this.panel.reveal(this.panel.viewColumn === own ? beside : this.panel.viewColumn, true);
    this.follow(prompt);
  }

  refresh(): void {
    void this.update();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private open(viewColumn: vscode.ViewColumn): vscode.WebviewPanel {
    const place = { viewColumn, preserveFocus: true };
    const options = { enableFindWidget: true };
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, "Preview", place, options);
    const following = vscode.window.onDidChangeActiveTextEditor(async (editor) => {
      if (editor && (await isPrompt(editor.document, this.suites)))
        this.follow(editor.document.uri);
    });
    const renames = vscode.workspace.onDidRenameFiles(({ files }) => {
      const renamed = this.prompt && renamedUri(this.prompt, files);
      if (renamed) this.follow(renamed);
    });
    panel.webview.onDidReceiveMessage((message) => {
      const request = previewRequestSchema.safeParse(message);
      if (request.success) void this.receive(request.data);
    });
    panel.onDidDispose(() => {
      following.dispose();
      renames.dispose();
      this.panel = this.shown = undefined;
      this.uses = [];
    });
    loadPage(panel.webview, this.extensionUri, "preview");
    return panel;
  }

  private follow(prompt: vscode.Uri): void {
    if (!isSameUri(this.prompt, prompt)) this.chosen = 0;
    this.prompt = prompt;
    this.refresh();
  }

  private async receive(request: PreviewRequest): Promise<unknown> {
    const dataset = this.uses[this.chosen]?.uri;
    const row = this.shown?.row;
    switch (request.type) {
      case "trust":
        return vscode.commands.executeCommand("workbench.trust.manage");
      case "revealLine":
        return this.prompt && revealLine(this.prompt, request.line, false);
      case "revealRow":
        return dataset && row && revealLine(dataset, row.line, false);
      case "step":
        this.rowNumber += request.by;
        break;
      case "showRow":
        this.rowNumber = request.number;
        break;
      case "showDataset":
        this.chosen = request.index;
        break;
      case "ready":
        break;
    }
    return this.update();
  }

  private async update(): Promise<void> {
    const { panel, prompt } = this;
    if (!panel || !prompt) return;
    const update = ++this.latestUpdate;
    const isWanted = (): boolean => update === this.latestUpdate && panel === this.panel;
    const show = async (content: Content): Promise<void> => {
      if (!isWanted()) return;
      const datasets = this.uses.map(({ uri }) => vscode.workspace.asRelativePath(uri));
      this.shown = { ...content, datasets, chosen: this.chosen };
      this.rowNumber = content.row?.number ?? this.rowNumber;
      panel.title = `Preview ${nameOf(prompt)}`;
      await panel.webview.postMessage(this.shown);
    };
    async function meanwhile(content: Content): Promise<boolean> {
      await show(content);
      await pause(PAUSE_BEFORE_LARGE_PLAN_MS);
      return isWanted();
    }
    const content = await this.contentOf(prompt, meanwhile).catch((error: unknown) =>
      only({ kind: "error", text: `${nameOf(prompt)} cannot be shown: ${messageOf(error)}` }),
    );
    await show(content);
  }

  private async contentOf(
    uri: vscode.Uri,
    meanwhile: (content: Content) => Promise<boolean>,
  ): Promise<Content> {
    if (!vscode.workspace.isTrusted) return UNTRUSTED;
    const prompt = await vscode.workspace.openTextDocument(uri);
    this.uses = await this.datasets.of(prompt);
    if (this.chosen >= this.uses.length) this.chosen = 0;
    const use = this.uses[this.chosen];
    if (!use) return previewOfSample(prompt);
    return previewOfRow(prompt, { use, datasets: this.datasets, meanwhile }, this.rowNumber);
  }
}
