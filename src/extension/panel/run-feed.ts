import { setTimeout as delay } from "node:timers/promises";
import { rowChange, type RunView, urlToShow } from "../../app";
import { readsAlike } from "../../core/datasets/match-rows";
import type { RowQuery, RowSummary } from "../../core/runs/view";
import type { LabelOf } from "../../core/trust/bias/finding";
import { BIAS_CODES, biasFilter } from "../../core/trust/bias/report";
import {
  isAboutFailures,
  isAboutPrompt,
  isAction,
  type ListedRow,
  type ListQuery,
  type PanelRequest,
  type PanelResult,
  type RunSnapshot,
  type ShownDetail,
} from "../../protocol/messages";
import type { Dataset } from "../datasets/dataset";
import { openStoredRun } from "../history/open-stored-run";
import { showDiff } from "../history/stored-texts";
import { attempt } from "../messages";
import { candidateAt } from "../one-off/one-off";
import type { Services } from "../services";
import { Teaching } from "../teaching/teaching";
import { Bases, changeOf } from "./bases";
import { FailuresFeed } from "./failures-feed";
import { Neighbours } from "./neighbours";
import { offersOfRun, perform } from "./panel-actions";
import { RowReasons } from "./row-reasons";
import { runSnapshot } from "./run-snapshot";
import type { RunDisplay, ShownRun } from "./shown-run";
import type { RunInStore } from "./store-memo";
import { answerTeaching, isAboutTeaching } from "./teaching-feed";
import { TrustFeed } from "./trust-feed";
import { VariantsFeed } from "./variants-feed";

const MIN_PAUSE_MS = 120;
const BASE_WAIT_MS = 100;
/** Each update sums and sorts every row on the host's shared thread, so big runs update less often. */
const PAUSE_MS_PER_ROW = 0.03;

/** Serves one run to the page: says when it has changed, and answers the page's requests. */
export class RunFeed {
  private rowsChanged = false;
  private updatedAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private listing:
    { key: string; view: RunView; labelOf?: LabelOf; rows: Promise<RowSummary[]> } | undefined;
  private readonly run: RunInStore;
  private readonly neighbours: Neighbours;
  private readonly variants: VariantsFeed;
  private readonly bases: Bases;
  private readonly trust: TrustFeed;
  private readonly reasons: RowReasons;
  private readonly stopListening: () => void;

  constructor(
    readonly shown: ShownRun,
    private readonly services: Services,
    private readonly panel: RunDisplay,
    private readonly onUpdate: () => void,
  ) {
    this.run = {
      view: shown.view,
      store: () => this.dataset.storeFor(shown.view),
      present: (runId) => this.dataset.presentRun(runId),
    };
    this.neighbours = new Neighbours(this.run);
    this.variants = new VariantsFeed(this.run, this.neighbours, () => this.dataset);
    this.bases = new Bases(this.run, () => this.variants.bestOther());
    this.trust = new TrustFeed(this.run, services.keys);
    this.reasons = new RowReasons(shown.view);
    this.stopListening = shown.view.onChange(() => this.scheduleUpdate(true));
  }

  /** Looked up each time, as a dataset is forgotten when its file is closed or renamed. */
  private get dataset(): Dataset {
    return this.services.datasets.get(this.shown.dataset);
  }

  private get failures(): FailuresFeed {
    return new FailuresFeed(this.dataset, this.shown.view, this.services, this.bases);
  }

  snapshot(): RunSnapshot {
    return runSnapshot(this.shown.view, this.dataset);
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
    const { run, dataset, services, bases, neighbours } = this;
    const { view, store } = run;
    switch (request.method) {
      case "rows": {
        const base = await this.baseFor(request);
        const rows = await this.list(request.query, base);
        const page = rows.slice(request.offset, request.offset + request.limit);
        const listed = page.map(async (row) => ({
          ...this.listed(row, base),
          reason: await this.reasons.of(row.id),
        }));
        return { total: rows.length, rows: await Promise.all(listed) };
      }
      case "position": {
        const rows = await this.list(request.query, await this.baseFor(request));
        const position = rows.findIndex((row) => row.id === request.rowId);
        return position < 0 ? null : position;
      }
      case "detail":
        return this.detail(request.rowId);
      case "image":
        return urlToShow(request, (await store()).store);
      case "comparison":
        return bases.comparison(request.baseId);
      case "rowChange":
        return (await rowChange(await bases.get(request.baseId), view, request.rowId)) ?? null;
      case "openDiff": {
        const base = await bases.get(request.baseId);
        await showDiff({ ...request, store: await store(), base, next: view });
        return null;
      }
      case "stopFixes":
        return Object.keys(await offersOfRun(view, dataset, services));
      case "runs":
        return neighbours.toPickFrom();
      case "variants":
        return this.variants.page(request.page);
      case "history":
        return neighbours.line();
      case "openRun": {
        const entry = await neighbours.get(request.runId);
        await this.panel.show(
          await openStoredRun(services.datasets, await store(), entry),
          request.rowId,
        );
        return null;
      }
      default: {
        // A late click, after the run took the place of the work on a prompt.
        if (isAboutPrompt(request)) return null;
        if (isAboutFailures(request)) return this.failures.answer(request);
        if (isAboutTeaching(request))
          return answerTeaching(
            request,
            dataset,
            new Teaching(dataset, view, services, this.panel),
          );
        if (!isAction(request)) return this.trust.answer(request, dataset);
        const acting = attempt(() => perform(request, view, dataset, services));
        // Only the Re-judge button stays busy until its reply comes.
        if (request.method === "rejudge") await acting;
        return null;
      }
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

  private async list(
    { cell, ...query }: ListQuery,
    base: RunView | undefined,
  ): Promise<RowSummary[]> {
    const rows = await this.matching(query, base);
    if (!cell) return rows;
    const ids = await (cell.failure
      ? this.failures.idsOf(cell.failure)
      : this.trust.idsIn(cell, this.dataset));
    return rows.filter(({ id }) => ids.has(id));
  }

  /** All pages of one update come from one listing, so no row shows twice or goes missing. */
  private matching(query: RowQuery, base: RunView | undefined): Promise<RowSummary[]> {
    const { filter } = query;
    const changed = filter === "changed";
    const key = JSON.stringify([query, changed && base?.header.runId]);
    const view = this.dataset.present(this.shown.view);
    const byBias = BIAS_CODES.some((code) => biasFilter(code) === filter);
    const labelOf = byBias ? this.dataset.labels.of(this.shown.view).labelOf : undefined;
    if (
      this.listing?.key !== key ||
      this.listing.view !== view ||
      this.listing.labelOf !== labelOf
    ) {
      const rows = view
        .list(query, labelOf)
        .then((all) =>
          changed ? all.filter((row) => changeOf(row, base, this.shown.view) !== undefined) : all,
        );
      this.listing = { key, view, labelOf, rows };
      rows.catch(() => (this.listing = undefined));
    }
    return this.listing.rows;
  }

  /** How a judged row stands in the dataset now. */
  private listed(summary: RowSummary, base?: RunView): ListedRow {
    const { uri, index, labels } = this.dataset;
    const row = index.rowOf(this.shown.view, summary);
    const isKnown = index.hasRead && !index.cannotMatch(this.shown.view);
    return {
      ...summary,
      line: (candidateAt(uri) ?? row ?? summary).line,
      stale: isKnown && !readsAlike(row, summary),
      ...(isKnown && !row && { removed: true }),
      change: changeOf(summary, base, this.shown.view),
      label: labels.of(this.shown.view).byRow?.get(summary.id),
    };
  }
}
