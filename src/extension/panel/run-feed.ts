import { existsSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { baselinePathFor, rowChange, type RunView } from "../../app";
import type { RowQuery, RowSummary } from "../../core/runs/view";
import type { LabelOf } from "../../core/trust/bias/finding";
import { BIAS_CODES, biasFilter } from "../../core/trust/bias/report";
import { runModel } from "../../core/view-models/run";
import type {
  ListedRow,
  ListQuery,
  PanelRequest,
  PanelResult,
  RunSnapshot,
  ShownDetail,
} from "../../protocol/messages";
import { folderOf, isOneOff, nameOf } from "../documents";
import { Bases, changeOf } from "./bases";
import { Neighbours } from "./neighbours";
import type { PanelActions, ShownRun } from "./panel-actions";
import { TrustFeed } from "./trust-feed";

const MIN_PAUSE_MS = 120;
const BASE_WAIT_MS = 100;
/** Each update sums and sorts every row on the host's shared thread, so big runs update less often. */
const PAUSE_MS_PER_ROW = 0.03;

/** Serves one run to the page: says when it has changed, and answers the page's requests. */
export class RunFeed {
  private rowsChanged = false;
  private updatedAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private listing: { key: string; labelOf?: LabelOf; rows: Promise<RowSummary[]> } | undefined;
  private readonly neighbours: Neighbours;
  private readonly bases: Bases;
  private readonly trust: TrustFeed;
  private readonly stopListening: () => void;

  constructor(
    readonly shown: ShownRun,
    private readonly actions: PanelActions,
    private readonly onUpdate: () => void,
  ) {
    this.neighbours = new Neighbours(shown, actions);
    this.bases = new Bases(shown, actions);
    this.trust = new TrustFeed(shown, actions);
    this.stopListening = shown.view.onChange(() => this.scheduleUpdate(true));
  }

  snapshot(): RunSnapshot {
    const { view, dataset } = this.shown;
    const overview = view.overview();
    const { state: labels, report } = this.actions.labelsOf(this.shown).of(view);
    const bias = report?.bias ?? overview.summary.bias;
    return {
      overview: { ...overview, summary: { ...overview.summary, bias } },
      model: runModel(overview),
      dataset: dataset.toString(),
      name: nameOf(dataset),
      folder: folderOf(dataset),
      baseline: this.baseline(),
      oneOff: isOneOff(dataset),
      labels,
      diagnostic: this.actions.diagnosticsOf(this.shown).activity,
      ...this.actions.runNow(this.shown),
    };
  }

  /** The verdicts are the same, but the dataset or its suite may have changed. */
  refresh(): void {
    this.scheduleUpdate(false);
  }

  /** Someone is waiting for what has just changed, as after a re-judge. */
  hurry(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.update());
  }

  async answer(request: PanelRequest): Promise<PanelResult> {
    const { shown, actions, bases, neighbours } = this;
    switch (request.method) {
      case "rows": {
        const base = await this.baseFor(request);
        const rows = await this.list(request.query, base);
        const page = rows.slice(request.offset, request.offset + request.limit);
        return { total: rows.length, rows: page.map((row) => this.listed(row, base)) };
      }
      case "position": {
        const rows = await this.list(request.query, await this.baseFor(request));
        const position = rows.findIndex((row) => row.id === request.rowId);
        return position < 0 ? null : position;
      }
      case "detail":
        return this.detail(request.rowId);
      case "comparison":
        return bases.comparison(request.baseId);
      case "rowChange":
        return (
          (await rowChange(await bases.get(request.baseId), shown.view, request.rowId)) ?? null
        );
      case "openDiff":
        await actions.openDiff(shown, await bases.get(request.baseId), request.rowId);
        return null;
      case "runs":
        return neighbours.toPickFrom();
      case "variants":
        return neighbours.variants();
      case "history":
        return neighbours.line();
      case "openRun":
        await actions.openRun(shown, await neighbours.get(request.runId));
        return null;
      case "reveal":
        actions.revealRow(shown, request.rowId);
        return null;
      case "rejudge":
        await actions.rejudge(shown, request.rowId);
        return null;
      case "takeStep":
        actions.takeStep(shown, request.step);
        return null;
      case "run":
      case "stop":
      case "retryErrors":
      case "chooseJudge":
      case "runGate":
      case "setBaseline":
      case "setUpCi":
      case "export":
        actions[request.method](shown);
        return null;
      default:
        return this.trust.answer(request);
    }
  }

  async detail(rowId: string): Promise<ShownDetail | null> {
    const detail = await this.shown.view.detail(rowId);
    return detail ? { ...detail, summary: this.listed(detail.summary) } : null;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.stopListening();
  }

  private baseline(): RunSnapshot["baseline"] {
    const { dataset } = this.shown;
    if (dataset.scheme !== "file") return undefined;
    const path = baselinePathFor(dataset.fsPath, this.actions.suiteOf(this.shown)?.fsPath);
    return { file: basename(path), exists: existsSync(path) };
  }

  private scheduleUpdate(rowsChanged: boolean): void {
    this.rowsChanged ||= rowsChanged;
    const due = this.updatedAt + this.shown.view.header.rows * PAUSE_MS_PER_ROW;
    const pause = Math.max(MIN_PAUSE_MS, due - performance.now());
    this.timer ??= setTimeout(() => this.update(), pause);
  }

  private update(): void {
    if (this.rowsChanged) this.listing = undefined;
    this.rowsChanged = false;
    this.timer = undefined;
    this.updatedAt = performance.now();
    this.onUpdate();
  }

  /** The rows do not wait for a base that is slow to read, unless they are chosen by it. */
  private async baseFor(request: {
    query: RowQuery;
    baseId?: string;
  }): Promise<RunView | undefined> {
    const base = this.bases.forRows(request.baseId);
    if (request.query.filter === "changed") return base;
    // The Compare tab says why a base cannot be read.
    const read = base.catch(() => undefined);
    const found = await Promise.race([read, delay(BASE_WAIT_MS, "late" as const)]);
    if (found !== "late") return found;
    void read.then((view) => view && this.refresh());
    return undefined;
  }

  private async list(query: ListQuery, base: RunView | undefined): Promise<RowSummary[]> {
    const rows = await this.matching(query, base);
    if (!query.cell) return rows;
    const ids = await this.trust.idsIn(query.cell);
    return rows.filter(({ id }) => ids.has(id));
  }

  /** All pages of one update come from one listing, so no row shows twice or goes missing. */
  private matching(query: RowQuery, base: RunView | undefined): Promise<RowSummary[]> {
    const { sort, filter, search, tag, check } = query;
    const changed = filter === "changed";
    const key = JSON.stringify([sort, filter, search, tag, check, changed && base?.header.runId]);
    const { view } = this.shown;
    const byBias = BIAS_CODES.some((code) => biasFilter(code) === filter);
    const labelOf = byBias ? this.actions.labelsOf(this.shown).of(view).labelOf : undefined;
    if (this.listing?.key !== key || this.listing.labelOf !== labelOf) {
      const rows = view
        .list(query, labelOf)
        .then((all) => (changed ? all.filter((row) => changeOf(row, base) !== undefined) : all));
      this.listing = { key, labelOf, rows };
      rows.catch(() => (this.listing = undefined));
    }
    return this.listing.rows;
  }

  private listed(row: RowSummary, base?: RunView): ListedRow {
    const { shown, actions } = this;
    const label = actions.labelsOf(shown).of(shown.view).byRow?.get(row.id);
    return { ...row, ...actions.rowNow(shown, row), change: changeOf(row, base), label };
  }
}
