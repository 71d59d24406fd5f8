import { ClassNames } from "../../core/classify/classes";
import { readsAlike } from "../../core/datasets/match-rows";
import type { RowPlace } from "../../core/datasets/row";
import { digest } from "../../core/hash";
import { juryNotices } from "../../core/jury/wording";
import type { Drift } from "../../core/runs/drift";
import { mentions, passesFilter, sortRows } from "../../core/runs/query";
import { flakyNotices } from "../../core/runs/repeats";
import { summariseRow } from "../../core/runs/row-summary";
import { type JudgedRow, makesOutput, type RunEnd, type RunHeader } from "../../core/runs/run";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import { summarise } from "../../core/runs/summary";
import type { RowDetail, RowQuery, RowSummary, RunOverview } from "../../core/runs/view";
import { describeFallbacks } from "../../core/runs/wording";
import type { Spending } from "../../core/spending/amounts";
import type { LabelOf } from "../../core/trust/bias/finding";
import { BIAS_CODES, biasFilter } from "../../core/trust/bias/report";
import { biasRows, datasetLabels } from "../../core/trust/bias/run-bias";
import type { RecordLocation } from "../../store/journal-format";
import { readJournal, readRecord } from "../../store/journal-reader";

/** A row that has been judged once. */
export interface FirstEntry {
  summary: RowSummary;
  location: RecordLocation;
  /** Changes with the text that was judged. */
  judged: string;
}

interface Entry extends FirstEntry {
  /** The row's earlier records, newest first. */
  earlier?: RecordLocation[];
  /** What the row's first verdict decided, once it has had another, to tell a flip by. */
  firstDecision?: string;
}

/** All that a view takes from the journal of a run that has ended. */
interface RunContents {
  entries: FirstEntry[];
  spending: Spending;
  end: RunEnd;
}

type Listener = (row?: RowSummary) => void;

/** A run with its re-judges, live or stored. It holds a summary for each row, and no text. */
export class RunView {
  private readonly entries = new Map<string, Entry>();
  private readonly journals = new Set<string>();
  private readonly listeners = new Set<Listener>();
  private spending: Spending;
  private end: RunEnd | undefined;
  private cachedOverview: RunOverview | undefined;
  private drift: Drift | undefined;
  /** Rises whenever a row or the state changes. */
  revision = 0;
  /** The ids of the rows that it judged, and has lost since. */
  readonly removed = new Set<string>();

  constructor(
    readonly header: RunHeader,
    private readonly live: boolean,
  ) {
    this.spending = header.weighing?.spending ?? NO_SPENDING;
  }

  overview(): RunOverview {
    this.cachedOverview ??= this.buildOverview();
    return this.cachedOverview;
  }

  /** Unlike the overview, it sums nothing. */
  get isRunning(): boolean {
    return this.live && this.end === undefined;
  }

  /** Without a store, a run has no journal from which to read a row's detail. */
  get isStored(): boolean {
    return !this.journals.has("");
  }

  row(id: string): RowSummary | undefined {
    return this.entries.get(id)?.summary;
  }

  /** `labelOf` decides which rows are behind a measure of bias. */
  async list(
    { sort, filter, check, tag, classes, search }: RowQuery,
    labelOf: LabelOf = datasetLabels(this.header),
  ): Promise<RowSummary[]> {
    const wanted = search.trim().toLowerCase();
    const found = wanted === "" ? undefined : await this.search(wanted);
    const bias = BIAS_CODES.find((code) => biasFilter(code) === filter);
    const summaries = bias
      ? biasRows(this.rows(), this.header.settings, bias, labelOf)
      : this.rows();
    const names = classes && ClassNames.of(this.header.classes, summaries);
    const rows = summaries.filter(
      (row) =>
        passesFilter(row, filter, check) &&
        (!classes || names?.matches(row.classes, classes)) &&
        (tag === undefined || row.tags?.includes(tag)) &&
        (found?.has(row.id) ?? true),
    );
    return sortRows(rows, sort);
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- a failed read must reject, not throw
  async detail(id: string): Promise<RowDetail | undefined> {
    const entry = this.entries.get(id);
    if (!entry) return undefined;
    const { summary, location, earlier = [] } = entry;
    const { line, endLine } = summary;
    const newest = { ...readRecord(location), line, endLine };
    return { summary, records: [newest, ...earlier.map(readRecord)] };
  }

  /** Fires for every row that finishes, and without a row at the end. */
  onChange(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  add(record: JudgedRow, location: RecordLocation): void {
    this.journals.add(location.path);
    this.spending = addSpending(this.spending, record);
    const before = this.entries.get(record.id) ?? this.entries.get(record.replaces ?? record.id);
    const entry = (before && standing(before, record)) ?? nextEntry(before, record, location);
    if (before && before.summary.id !== entry.summary.id) this.entries.delete(before.summary.id);
    this.entries.set(entry.summary.id, entry);
    this.changed(entry.summary);
  }

  remove(ids: string[]): void {
    for (const id of ids) if (this.entries.delete(id)) this.removed.add(id);
    this.changed();
  }

  /** A copy with only the rows that still have a place in the dataset, each on its present line. */
  against(placeOf: (id: string) => RowPlace | undefined, drift: Drift): RunView {
    const view = new RunView(this.header, this.live);
    for (const [id, entry] of this.entries) {
      const place = placeOf(id);
      if (!place) {
        view.removed.add(id);
        continue;
      }
      const { line, endLine } = place;
      view.entries.set(id, { ...entry, summary: { ...entry.summary, line, endLine } });
    }
    this.removed.forEach((id) => view.removed.add(id));
    this.journals.forEach((path) => view.journals.add(path));
    const { edited, added, removed } = drift;
    return Object.assign(view, {
      spending: this.spending,
      end: this.end,
      drift: edited + added + removed > 0 ? drift : undefined,
    });
  }

  finish(end: RunEnd): void {
    this.end = end;
    this.changed();
  }

  /** Undefined before the run has ended, and once any row has been judged again. */
  ownContents(): RunContents | undefined {
    const { spending, end } = this;
    const entries = [...this.entries.values()];
    const isOwn = this.journals.size === 1 && entries.every(({ earlier }) => !earlier);
    return end && isOwn ? { entries, spending, end } : undefined;
  }

  /** Takes the place of adding each of the journal's rows. */
  restore({ entries, spending, end }: RunContents): void {
    for (const entry of entries) this.entries.set(entry.summary.id, entry);
    if (entries[0]) this.journals.add(entries[0].location.path);
    this.spending = spending;
    this.finish(end);
  }

  private changed(row?: RowSummary): void {
    this.cachedOverview = undefined;
    this.revision++;
    for (const listener of this.listeners) listener(row);
  }

  /** In no particular order. */
  rows(): RowSummary[] {
    return Array.from(this.entries.values(), ({ summary }) => summary);
  }

  private buildOverview(): RunOverview {
    const { header, end, entries } = this;
    // Rows finish in any order, and a sum of floats must not depend on it.
    const summaries = sortRows(this.rows(), "line");
    const due = end?.state === "complete" ? 0 : header.rows - (this.drift?.removed ?? 0);
    const planned = Math.max(due, entries.size);
    const summary = summarise(summaries, planned, header, this.spending);
    const mixed = describeFallbacks(header.settings.judge.model, summary);
    return {
      header,
      state: end?.state ?? (this.live ? "running" : "unfinished"),
      error: end?.error,
      durationMs: end?.durationMs ?? null,
      notices: [
        ...header.notices,
        ...mixed,
        ...flakyNotices(summary),
        ...juryNotices(summary.jury),
        ...(end?.notices ?? []),
      ],
      summary,
      rejudged: [...entries.values()].filter(({ earlier }) => earlier).length,
      ...(this.drift && { drift: this.drift }),
    };
  }

  private async search(wanted: string): Promise<Set<string>> {
    const found = new Set<string>();
    for (const path of this.journals) {
      for await (const [line] of readJournal(path)) {
        if (line.type === "row" && mentions(line, wanted)) found.add(line.id);
      }
    }
    return found;
  }
}

/** The entry that stands, if a re-judge was cancelled, failed, or met the same verdict in the cache. */
function standing(before: Entry, record: JudgedRow): Entry | undefined {
  const { outcome, exchanges } = record;
  const { summary, judged } = before;
  if (outcome.status === "skipped") return before;
  if (outcome.status === "error") {
    const hasVerdict = summary.status === "scored" || summary.status === "not-applicable";
    if (!hasVerdict || !readsAlike(summary, record)) return undefined;
    return { ...before, summary: { ...summary, rejudgeError: outcome.error.message } };
  }
  const cached = exchanges.every(
    (exchange) => makesOutput(exchange) || exchange.answers.every((answer) => answer.cached),
  );
  const bothScored = outcome.status === "scored" && summary.status === "scored";
  const isSame = readsAlike(summary, record) && judged === judgedText(record);
  return cached && bothScored && isSame ? before : undefined;
}

/** A target can give another output for the same row. */
function judgedText({ hash, content, exchanges }: JudgedRow): string {
  if (!makesOutput(exchanges[0])) return hash;
  const { output, contexts, steps, chat, input } = content;
  return hash + digest(JSON.stringify([output, contexts, steps, ...(chat ? [input] : [])]));
}

function decisionOf({ pass, winner }: RowSummary): string | undefined {
  return pass === null ? undefined : (winner ?? String(pass));
}

function nextEntry(before: Entry | undefined, record: JudgedRow, location: RecordLocation): Entry {
  const summary = summariseRow(record);
  const judged = judgedText(record);
  if (!before) return { summary, location, judged };

  const earlier = [before.location, ...(before.earlier ?? [])];
  // Verdicts on other text are history, and cannot flip.
  if (before.judged !== judged) return { summary, location, judged, earlier };

  const decision = decisionOf(summary);
  const firstDecision = before.firstDecision ?? decisionOf(before.summary) ?? decision;
  const flipped = before.summary.flipped || (decision !== undefined && decision !== firstDecision);
  const draws = before.summary.draws + summary.draws;
  return { summary: { ...summary, draws, flipped }, location, judged, earlier, firstDecision };
}
