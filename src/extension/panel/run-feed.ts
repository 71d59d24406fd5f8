import type { RowBrief, RowQuery } from "../../core/runs/view";
import type { ListedRow, PanelRequest, PanelResult, RunSnapshot } from "../../protocol/messages";
import { isOneOff, nameOf } from "../documents";
import type { PanelActions, ShownRun } from "./panel-actions";

const MIN_PAUSE_MS = 120;
/** Each update sums and sorts every row on the host's shared thread, so big runs update less often. */
const PAUSE_MS_PER_ROW = 0.03;

/** Serves one run to the page: says when it has changed, and answers the page's requests. */
export class RunFeed {
  private rowsChanged = false;
  private updatedAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private listing: { key: string; rows: Promise<RowBrief[]> } | undefined;
  private readonly stopListening: () => void;

  constructor(
    readonly shown: ShownRun,
    private readonly actions: PanelActions,
    private readonly onUpdate: () => void,
  ) {
    this.stopListening = shown.view.onChange(() => this.scheduleUpdate(true));
  }

  snapshot(): RunSnapshot {
    const { view, dataset } = this.shown;
    return {
      overview: view.overview(),
      dataset: dataset.toString(),
      name: nameOf(dataset),
      oneOff: isOneOff(dataset),
      ...this.actions.runNow(this.shown),
    };
  }

  /** The verdicts are the same, but the dataset or its suite may have changed. */
  refresh(): void {
    this.scheduleUpdate(false);
  }

  async answer(request: PanelRequest): Promise<PanelResult> {
    const { shown, actions } = this;
    switch (request.method) {
      case "rows": {
        const rows = await this.list(request.query);
        const page = rows.slice(request.offset, request.offset + request.limit);
        return { total: rows.length, rows: page.map((row) => this.listed(row)) };
      }
      case "position": {
        const rows = await this.list(request.query);
        const position = rows.findIndex((row) => row.id === request.rowId);
        return position < 0 ? null : position;
      }
      case "detail": {
        const detail = await shown.view.detail(request.rowId);
        return detail ? { ...detail, brief: this.listed(detail.brief) } : null;
      }
      case "reveal":
        actions.revealRow(shown, request.rowId);
        return null;
      case "rejudge":
        await actions.rejudge(shown, request.rowId);
        return null;
      case "run":
      case "stop":
      case "retryErrors":
      case "chooseJudge":
      case "export":
        actions[request.method](shown);
        return null;
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.stopListening();
  }

  private scheduleUpdate(rowsChanged: boolean): void {
    this.rowsChanged ||= rowsChanged;
    const due = this.updatedAt + this.shown.view.header.rows * PAUSE_MS_PER_ROW;
    const pause = Math.max(MIN_PAUSE_MS, due - performance.now());
    this.timer ??= setTimeout(() => {
      if (this.rowsChanged) this.listing = undefined;
      this.rowsChanged = false;
      this.timer = undefined;
      this.updatedAt = performance.now();
      this.onUpdate();
    }, pause);
  }

  /** All pages of one update come from one listing, so no row shows twice or goes missing. */
  private list(query: RowQuery): Promise<RowBrief[]> {
    const key = JSON.stringify([query.sort, query.filter, query.search, query.tag, query.check]);
    if (this.listing?.key !== key) {
      const rows = this.shown.view.list(query);
      this.listing = { key, rows };
      rows.catch(() => (this.listing = undefined));
    }
    return this.listing.rows;
  }

  private listed(row: RowBrief): ListedRow {
    return { ...row, ...this.actions.rowNow(this.shown, row) };
  }
}
