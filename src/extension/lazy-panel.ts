import * as vscode from "vscode";
import type { PANEL_VIEW_TYPE, PanelActions, ResultsPanel, ShownRun } from "./panel/results-panel";

const VIEW_TYPE: typeof PANEL_VIEW_TYPE = "judgelens.results";

/** Loads the panel's code when it is first shown or restored, so that activation stays quick. */
export class LazyPanel implements vscode.Disposable {
  private panel: ResultsPanel | undefined;
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: async (tab, state) => (await this.load()).restore(tab, state),
  });

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly actions: PanelActions,
  ) {}

  get shown(): ShownRun | undefined {
    return this.panel?.shown;
  }

  async show(shown: ShownRun, rowId?: string): Promise<void> {
    (await this.load()).show(shown);
    if (rowId !== undefined) this.panel?.selectRow(rowId, true);
  }

  async showOnceRead(dataset: vscode.Uri, read: () => Promise<ShownRun>): Promise<void> {
    await (await this.load()).showOnceRead(dataset, read());
  }

  /** Shows the run's Compare tab, against that run or else its own base. */
  async compare(shown: ShownRun, baseId?: string): Promise<void> {
    await this.show(shown);
    this.panel?.compareWith(baseId);
  }

  /** Changes the run in a panel that is open, and brings nothing forward. */
  update(shown: ShownRun): void {
    this.panel?.update(shown);
  }

  /** Follows the cursor, and leaves the tab as it is. */
  selectRow(rowId: string): void {
    this.panel?.selectRow(rowId, false);
  }

  forgetRun(runId: string): void {
    this.panel?.forgetRun(runId);
  }

  retarget(dataset: vscode.Uri): void {
    this.panel?.retarget(dataset);
  }

  refresh(): void {
    this.panel?.refresh();
  }

  dispose(): void {
    this.serializer.dispose();
    this.panel?.dispose();
  }

  private async load(): Promise<ResultsPanel> {
    const { ResultsPanel } = await import("./panel/results-panel");
    return (this.panel ??= new ResultsPanel(this.extensionUri, this.actions));
  }
}
