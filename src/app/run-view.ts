import type { LabelOf } from "../core/bias/finding";
import { BIAS_CODES, biasFilter } from "../core/bias/report";
import { biasRows, datasetLabels } from "../core/bias/run-bias";
import { digest } from "../core/hash";
import { briefOf } from "../core/runs/brief";
import { mentions, passesFilter, sortRows } from "../core/runs/query";
import type { JudgedRow, RunEnd, RunHeader } from "../core/runs/run";
import { addSpending, NO_SPENDING } from "../core/runs/spending";
import { summarise } from "../core/runs/summary";
import type { RowBrief, RowDetail, RowQuery, RunOverview, Spending } from "../core/runs/view";
import { describeFallbacks } from "../core/runs/wording";
import type { RecordLocation } from "../store/journal-format";
import { readJournal, readRecord } from "../store/journal-reader";

/** A row that has been judged once. */
export interface FirstEntry {
  brief: RowBrief;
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

type Listener = (row?: RowBrief) => void;

/** A run with its re-judges, live or stored. It holds a brief for each row, and no text. */
export class RunView {
  private readonly entries = new Map<string, Entry>();
  private readonly journals = new Set<string>();
  private readonly listeners = new Set<Listener>();
  private spending = NO_SPENDING;
  private end: RunEnd | undefined;
  private cachedOverview: RunOverview | undefined;

  constructor(
    readonly header: RunHeader,
    private readonly live: boolean,
  ) {}

  overview(): RunOverview {
    this.cachedOverview ??= this.buildOverview();
    return this.cachedOverview;
  }

  /** Unlike the overview, it sums nothing. */
  get isRunning(): boolean {
    return this.live && this.end === undefined;
  }

  row(id: string): RowBrief | undefined {
    return this.entries.get(id)?.brief;
  }

  /** `labelOf` decides which rows are behind a measure of bias. */
  async list(
    { sort, filter, check, tag, search }: RowQuery,
    labelOf: LabelOf = datasetLabels(this.header),
  ): Promise<RowBrief[]> {
    const wanted = search.trim().toLowerCase();
    const found = wanted === "" ? undefined : await this.search(wanted);
    const bias = BIAS_CODES.find((code) => biasFilter(code) === filter);
    const briefs = bias
      ? biasRows(this.briefs(), this.header.settings, bias, labelOf)
      : this.briefs();
    const rows = briefs.filter(
      (row) =>
        passesFilter(row, filter, check) &&
        (tag === undefined || row.tags?.includes(tag)) &&
        (found?.has(row.id) ?? true),
    );
    return sortRows(rows, sort);
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- a failed read must reject, not throw
  async detail(id: string): Promise<RowDetail | undefined> {
    const entry = this.entries.get(id);
    if (!entry) return undefined;
    const { brief, location, earlier = [] } = entry;
    return { brief, records: [readRecord(location), ...earlier.map(readRecord)] };
  }

  /** Fires for every row that finishes, and without a row at the end. */
  onChange(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** `replaces` is the id that the row had before an edit changed its identity. */
  add(record: JudgedRow, location: RecordLocation, replaces = record.id): void {
    this.journals.add(location.path);
    this.spending = addSpending(this.spending, record);
    const before = this.entries.get(record.id) ?? this.entries.get(replaces);
    const ignored = before && addsNothing(record, before);
    const entry = ignored ? before : nextEntry(before, record, location);
    if (before && before.brief.id !== entry.brief.id) this.entries.delete(before.brief.id);
    this.entries.set(entry.brief.id, entry);
    this.changed(entry.brief);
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
    for (const entry of entries) this.entries.set(entry.brief.id, entry);
    if (entries[0]) this.journals.add(entries[0].location.path);
    this.spending = spending;
    this.finish(end);
  }

  private changed(row?: RowBrief): void {
    this.cachedOverview = undefined;
    for (const listener of this.listeners) listener(row);
  }

  /** In no particular order. */
  briefs(): RowBrief[] {
    return Array.from(this.entries.values(), ({ brief }) => brief);
  }

  private buildOverview(): RunOverview {
    const { header, end, entries } = this;
    // Rows finish in any order, and a sum of floats must not depend on it.
    const briefs = sortRows(this.briefs(), "line");
    const planned = Math.max(header.rows, entries.size);
    const summary = summarise(briefs, planned, header, this.spending);
    const mixed = describeFallbacks(header.settings.judge.model, summary);
    return {
      header,
      state: end?.state ?? (this.live ? "running" : "unfinished"),
      error: end?.error,
      durationMs: end?.durationMs ?? null,
      notices: [...header.notices, ...mixed, ...(end?.notices ?? [])],
      summary,
      rejudged: [...entries.values()].filter(({ earlier }) => earlier).length,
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

/** A re-judge that was cancelled, or that only met the same verdict again in the cache. */
function addsNothing(record: JudgedRow, { brief, judged }: Entry): boolean {
  const { outcome, exchanges } = record;
  if (outcome.status === "skipped") return true;
  const cached = exchanges.every(
    ({ ofTarget, answers }) => ofTarget === true || answers.every((answer) => answer.cached),
  );
  const bothScored = outcome.status === "scored" && brief.status === "scored";
  return cached && bothScored && judged === judgedText(record);
}

/** A target can give another output for the same row. */
function judgedText({ hash, content, exchanges }: JudgedRow): string {
  if (!exchanges[0]?.ofTarget) return hash;
  return hash + digest(JSON.stringify([content.output, content.contexts, content.steps]));
}

function decisionOf({ pass, winner }: RowBrief): string | undefined {
  return pass === null ? undefined : (winner ?? String(pass));
}

function nextEntry(before: Entry | undefined, record: JudgedRow, location: RecordLocation): Entry {
  const brief = briefOf(record);
  const judged = judgedText(record);
  if (!before) return { brief, location, judged };

  const earlier = [before.location, ...(before.earlier ?? [])];
  // Verdicts on other text are history, and cannot flip.
  if (before.judged !== judged) return { brief, location, judged, earlier };

  const decision = decisionOf(brief);
  const firstDecision = before.firstDecision ?? decisionOf(before.brief) ?? decision;
  const flipped = before.brief.flipped || (decision !== undefined && decision !== firstDecision);
  const draws = before.brief.draws + brief.draws;
  return { brief: { ...brief, draws, flipped }, location, judged, earlier, firstDecision };
}
