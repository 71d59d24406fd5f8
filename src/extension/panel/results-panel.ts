import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import {
  type HostEvent,
  type HostMessage,
  pageMessageSchema,
  savedRunSchema,
} from "../../protocol/messages";
import { editorsOf, isSameUri } from "../documents";
import { loadPage } from "./page-html";
import type { PanelActions, ShownRun } from "./panel-actions";
import { replyTo } from "./reply";
import { RunFeed } from "./run-feed";

export type { PanelActions, ShownRun };

export const PANEL_VIEW_TYPE = "judgelens.results";

const TITLE = "JudgeLens";

const NO_RESULTS = "There are no results to show yet.";
const SLOW_READ_MS = 50;

/** The one side panel. Results stay in the host, since a hidden panel loses its page. */
export class ResultsPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private feed: RunFeed | undefined;
  /** Why a restored panel has no run to show. */
  private absence: string | undefined;
  private pageIsReady = false;
  /** A selection or a comparison that waits for the page. */
  private pending: HostEvent | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly actions: PanelActions,
  ) {}

  get shown(): ShownRun | undefined {
    return this.feed?.shown;
  }

  /** Opens or reveals the panel beside the editor, and leaves the focus where it is. */
  show(shown: ShownRun): void {
    this.reveal(shown.dataset);
    this.follow(shown);
  }

  /** A large run takes about as long to read as a new page to start, so they go side by side. */
  async showOnceRead(dataset: vscode.Uri, reading: Promise<ShownRun>): Promise<void> {
    const timer = setTimeout(() => this.reveal(dataset), SLOW_READ_MS);
    try {
      this.show(await reading);
    } catch (error) {
      if (this.panel && !this.feed) this.absence = NO_RESULTS;
      this.publish();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  update(shown: ShownRun): void {
    if (this.panel) this.follow(shown);
  }

  /** Goes on showing the run, whose dataset has been renamed. */
  retarget(dataset: vscode.Uri): void {
    if (this.shown) this.follow({ ...this.shown, dataset });
  }

  /** Stops showing the run, which has been deleted. */
  forgetRun(runId: string): void {
    if (this.shown?.view.header.runId !== runId) return;
    this.feed?.dispose();
    this.feed = undefined;
    this.absence = "The run that was shown here has been deleted.";
    this.publish();
  }

  selectRow(rowId: string, asked: boolean): void {
    this.direct({ type: "select", rowId, asked });
    if (asked && this.pageIsReady) void this.sendDetail(rowId);
  }

  compareWith(baseId: string | undefined): void {
    this.direct({ type: "compare", baseId });
  }

  /** Call when the dataset, its suite or the work on it has changed. */
  refresh(): void {
    this.feed?.refresh();
  }

  /** Takes over a panel that the editor kept across a reload, and reopens its run. */
  async restore(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    // The editor revives a hidden tab only when it is shown, and a newer panel may be open by then.
    if (this.panel) {
      panel.dispose();
      return;
    }
    this.adopt(panel);
    const reopened = await this.reopen(state);
    if (this.panel !== panel || this.feed) return;
    if (typeof reopened === "string") {
      this.absence = reopened;
      this.publish();
    } else {
      this.follow(reopened);
    }
  }

  /** Leaves the tab open, for the editor to restore after a reload. */
  dispose(): void {
    this.forget();
  }

  private reveal(dataset: vscode.Uri): void {
    const columns = editorsOf(dataset).flatMap(({ viewColumn }) => viewColumn ?? []);
    const beside = columns.length > 0 ? Math.max(...columns) + 1 : vscode.ViewColumn.Beside;
    if (this.panel) {
      const { viewColumn, visible } = this.panel;
      const wouldHideDataset = columns.length === 1 && columns[0] === viewColumn;
      if (wouldHideDataset) this.panel.reveal(beside, true);
      else if (!visible) this.panel.reveal(viewColumn, true);
    } else {
      const place = { viewColumn: beside, preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(PANEL_VIEW_TYPE, TITLE, place));
    }
  }

  /** The saved run, or why it cannot be shown. */
  private async reopen(state: unknown): Promise<ShownRun | string> {
    const saved = savedRunSchema.safeParse(state);
    if (!saved.success) return NO_RESULTS;
    try {
      const { dataset, runId } = saved.data;
      const shown = await this.actions.reopen(vscode.Uri.parse(dataset), runId);
      return shown ?? "The run that was shown here is no longer stored.";
    } catch (error) {
      return `The run could not be reopened: ${messageOf(error)}`;
    }
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.webview.onDidReceiveMessage((message) => this.receive(panel, message));
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "icon.svg");
    panel.onDidChangeViewState(() => {
      if (panel.visible) return;
      this.pageIsReady = false;
      this.actions.hideVerdicts(undefined);
    });
    panel.onDidDispose(() => this.forget());
    loadPage(panel.webview, this.extensionUri);
  }

  private forget(): void {
    this.actions.hideVerdicts(undefined);
    this.feed?.dispose();
    this.panel = undefined;
    this.feed = undefined;
    this.absence = undefined;
    this.pending = undefined;
    this.pageIsReady = false;
  }

  private follow(shown: ShownRun): void {
    if (this.feed?.shown.view === shown.view && isSameUri(this.feed.shown.dataset, shown.dataset)) {
      this.feed.hurry();
      return;
    }
    this.feed?.dispose();
    this.feed = new RunFeed(shown, this.actions, () => this.publish());
    this.pending = undefined;
    this.publish();
  }

  private async receive(panel: vscode.WebviewPanel, data: unknown): Promise<void> {
    const message = pageMessageSchema.safeParse(data).data;
    if (message?.type === "ready") {
      this.pageIsReady = true;
      this.publish();
    } else if (message?.type === "queue") {
      this.actions.hideVerdicts(message.open ? this.shown : undefined);
    } else if (message?.type === "request") {
      const reply = await replyTo(message.id, message.request, this.feed);
      if (this.panel === panel) this.post(reply);
    }
  }

  private async sendDetail(rowId: string): Promise<void> {
    // The page asks too, and is then told of any failure.
    const detail = await this.feed?.detail(rowId).catch(() => null);
    if (detail) this.post({ type: "detail", detail });
  }

  private publish(): void {
    if (!this.panel?.visible) return;
    if (this.feed) this.post({ type: "run", run: this.feed.snapshot() });
    else if (this.absence) this.post({ type: "no-run", reason: this.absence });

    if (this.pageIsReady && this.pending) {
      this.post(this.pending);
      this.pending = undefined;
    }
  }

  private direct(event: HostEvent): void {
    if (!this.feed) return;
    if (this.pageIsReady) this.post(event);
    else this.pending = event;
  }

  private post(message: HostMessage): void {
    void this.panel?.webview.postMessage(message);
  }
}
