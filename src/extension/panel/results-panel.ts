import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import type { HostEvent, HostMessage, JudgeTabWish } from "../../protocol/messages";
import type { StepKind } from "../../protocol/prompt-work";
import { editorsOf, isSameUri } from "../documents";
import { lastFault } from "../faults";
import { attempt } from "../messages";
import type { PromptWork } from "../prompts/prompt-work";
import type { Services } from "../services";
import { loadPage } from "./page-html";
import type { PromptFeed } from "./prompt-feed";
import type { RunFeed } from "./run-feed";
import type { RunDisplay, ShownRun } from "./shown-run";

const VIEW_TYPE = "judgelens.results";
const NO_RESULTS = "There are no results to show yet.";
const SLOW_READ_MS = 50;

/** The one side panel. Results stay in the host, since a hidden panel loses its page. */
export class ResultsPanel implements RunDisplay, vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private feed: RunFeed | undefined;
  /** Work on a prompt, which stands in front of the run. */
  private front: PromptFeed | undefined;
  /** Why a restored panel has no run to show. */
  private absence: string | undefined;
  private pageIsReady = false;
  /** A selection or a comparison that waits for the page. */
  private pending: HostEvent | undefined;
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, state) => this.restore(panel, state),
  });
  private readonly faults = lastFault.onDidChange(() => this.postFault());
  private readonly promptChanges: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly services: Services,
  ) {
    this.promptChanges = services.prompts.onDidChange((work) => {
      if (work === this.front?.work) this.publish();
    });
  }

  get shown(): ShownRun | undefined {
    return this.feed?.shown;
  }

  /** Opens or reveals the panel beside the editor, and leaves the focus where it is. */
  async show(shown: ShownRun, rowId?: string): Promise<void> {
    this.reveal(shown.dataset);
    this.front = undefined;
    await this.follow(shown);
    if (rowId !== undefined) this.selectRow(rowId, true);
  }

  /** Shows a step of the work on a prompt, until a run is shown. */
  async showPrompt(work: PromptWork, kind: StepKind): Promise<void> {
    this.reveal(work.uri);
    const { PromptFeed } = await import("./page-server");
    this.front = new PromptFeed(work, kind, this.services, this);
    this.publish();
  }

  isShowing(work: PromptWork, kind: StepKind): boolean {
    return this.panel?.visible === true && this.front?.work === work && this.front.kind === kind;
  }

  /** Shows the run's Compare tab, against that run or else its own base. */
  async compare(shown: ShownRun, baseId?: string): Promise<void> {
    await this.show(shown);
    this.direct({ type: "compare", baseId });
  }

  /** Shows the run's Variants tab. */
  async showVariants(shown: ShownRun): Promise<void> {
    await this.show(shown);
    this.direct({ type: "variants" });
  }

  async showFailures(shown: ShownRun): Promise<void> {
    await this.show(shown);
    this.direct({ type: "failures" });
  }

  async showJudge(shown: ShownRun, wish?: JudgeTabWish): Promise<void> {
    await this.show(shown);
    this.direct({ type: "judge", ...wish });
  }

  /** A large run takes about as long to read as a new page to start, so they go side by side. */
  async showOnceRead(dataset: vscode.Uri, reading: Promise<ShownRun>): Promise<void> {
    const timer = setTimeout(() => this.reveal(dataset), SLOW_READ_MS);
    try {
      await this.show(await reading);
    } catch (error) {
      if (this.panel && !this.feed) this.absence = NO_RESULTS;
      this.publish();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Changes the run in a panel that is open, and brings nothing forward. */
  async update(shown: ShownRun): Promise<void> {
    if (this.panel) await this.follow(shown);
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

  /** Call when the dataset, its suite or the work on it has changed. */
  refresh(): void {
    this.feed?.refresh();
  }

  /** Leaves the tab open, for the editor to restore after a reload. */
  dispose(): void {
    this.serializer.dispose();
    this.faults.dispose();
    this.promptChanges.dispose();
    this.forget();
  }

  /** Takes over a panel that the editor kept across a reload, and reopens its run. */
  private async restore(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    // The editor revives a hidden tab only when it is shown, and a newer panel may be open by then.
    if (this.panel) return void panel.dispose();
    this.adopt(panel);
    const reopened = await this.reopen(state);
    if (this.panel !== panel || this.feed) return;
    if (typeof reopened !== "string") return this.follow(reopened);
    this.absence = reopened;
    this.publish();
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
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "JudgeLens", place));
    }
  }

  /** The saved run, or why it cannot be shown. */
  private async reopen(state: unknown): Promise<ShownRun | string> {
    const { savedRunSchema } = await import("./page-server");
    const saved = savedRunSchema.safeParse(state);
    if (!saved.success) return NO_RESULTS;
    try {
      const dataset = vscode.Uri.parse(saved.data.dataset);
      const view = await this.services.datasets.get(dataset).openRun(saved.data.runId);
      return view ? { view, dataset } : "The run that was shown here is no longer stored.";
    } catch (error) {
      return `The run could not be reopened: ${messageOf(error)}`;
    }
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    // An error from before the panel was opened may long have been fixed.
    lastFault.clear();
    panel.webview.onDidReceiveMessage((message) => this.receive(panel, message));
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "icon.svg");
    panel.onDidChangeViewState(() => {
      if (panel.visible) return;
      this.pageIsReady = false;
      this.services.datasets.hideVerdicts(undefined);
    });
    panel.onDidDispose(() => this.forget());
    loadPage(panel.webview, this.extensionUri);
  }

  private forget(): void {
    this.services.datasets.hideVerdicts(undefined);
    this.feed?.dispose();
    this.panel = undefined;
    this.front = undefined;
    this.feed = undefined;
    this.absence = undefined;
    this.pending = undefined;
    this.pageIsReady = false;
  }

  private async follow(shown: ShownRun): Promise<void> {
    const { RunFeed } = await import("./page-server");
    const dataset = this.services.datasets.get(shown.dataset);
    dataset.history.focusOn(shown.view);
    // Without lenses, nothing else has its rows read.
    if (dataset.isBinary) dataset.refresh();
    const staysInDataset = isSameUri(this.feed?.shown.dataset, shown.dataset);
    if (staysInDataset && this.feed?.shown.view === shown.view) return this.feed.hurry();
    this.feed?.dispose();
    this.feed = new RunFeed(shown, this.services, this, () => this.publish());
    // With no text editor in view, the status bar speaks of the run that is shown here.
    dataset.changed();
    // A quick run can move on to its best variant before the page has loaded.
    if (!staysInDataset || this.pending?.type !== "variants") this.pending = undefined;
    this.publish();
  }

  private async receive(panel: vscode.WebviewPanel, data: unknown): Promise<void> {
    const { pageMessageSchema, replyTo } = await import("./page-server");
    const message = pageMessageSchema.safeParse(data).data;
    if (message?.type === "ready") {
      this.pageIsReady = true;
      this.postFault();
      this.publish();
    } else if (message?.type === "fix") {
      await attempt(() => lastFault.fix(message.id, message.title));
    } else if (message?.type === "dismiss") {
      lastFault.clear();
    } else if (message?.type === "queue") {
      this.services.datasets.hideVerdicts(message.open ? this.shown?.dataset : undefined);
    } else if (message?.type === "request") {
      const reply = await replyTo(message.id, message.request, this.front ?? this.feed);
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
    const prompt = this.front?.snapshot();
    if (prompt) this.post({ type: "prompt", prompt });
    else if (this.feed) this.post({ type: "run", run: this.feed.snapshot() });
    else if (this.absence) this.post({ type: "no-run", reason: this.absence });

    if (this.pageIsReady && this.pending) {
      this.post(this.pending);
      this.pending = undefined;
    }
  }

  private postFault(): void {
    this.post({ type: "fault", fault: lastFault.shown });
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
