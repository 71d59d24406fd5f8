import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { KeptReading, RunView } from "../../app";
import type { Ambiguity, FieldMap, Mapping } from "../../core/datasets/mapping";
import { readsAlike } from "../../core/datasets/match-rows";
import type { DatasetSource } from "../../core/datasets/row";
import type { MainField } from "../../core/datasets/unknown-columns";
import { UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import type { Problem } from "../../core/problem";
import type { RowSummary } from "../../core/runs/view";
import type { Suite } from "../../core/suite/schema";
import { loadEngine } from "../load-engine";
import { type FollowedRow, followRows, withTexts } from "./follow-rows";
import { type LineSpan, touches } from "./line-spans";
import { Placement } from "./placement";

const TYPING_PAUSE_MS = 250;
/** A longer text is read again for each re-judge, as its rows would take too much memory. */
const MOST_CHARACTERS_KEPT = 16_000_000;

export type RowIdentity = Pick<FollowedRow, "id" | "hash">;

export interface Snapshot {
  source: DatasetSource;
  text?: string;
  /** The source reads that text, and not the file. */
  readsText?: true;
}

/** A text that cannot be read at all, with the place of the cause. */
export class UnreadableText extends UserError {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

interface Placed {
  rows: FollowedRow[];
  revision: number;
  placement: Placement;
  present?: RunView;
}

interface IndexOwner {
  snapshot(): Promise<Snapshot>;
  /** What the suite says about how rows are read. */
  reading(): { suite: Suite | undefined; fields: FieldMap };
  /** The rows as they were last judged, to tell which were edited before the file was opened. */
  judgedRows(): Promise<FollowedRow[]>;
  wasJudged(id: string): boolean;
  onRead(): void;
}

/** Where a dataset's rows stand now. It reads the dataset again only once typing has paused. */
export class RowIndex {
  problems: Problem[] = [];
  /** The question that keeps most rows from being read. */
  ambiguity: Ambiguity | undefined;
  /** The fields that only a column of an unknown name can hold. */
  unknown: MainField[] = [];
  /** Why the text cannot be read at all. */
  refusal: UnreadableText | undefined;
  namesImageFiles = false;
  private configFiles: string[] = [];
  private readAs: string | undefined;
  private mapping: Mapping | undefined;
  private rows: FollowedRow[] | undefined;
  private digested: string | undefined;
  private byId = new Map<string, FollowedRow[]>();
  private readonly placed = new WeakMap<RunView, Placed>();
  private kept: { text: string; reading: KeptReading } | undefined;
  private outdated = true;
  private editedAt = -Infinity;
  private reading: Promise<void> | undefined;

  constructor(private readonly owner: IndexOwner) {}

  get hasRead(): boolean {
    return this.rows !== undefined;
  }

  /** Changes with what the rows say, and not with their lines. Undefined until they have been read. */
  get fingerprint(): string | undefined {
    if (!this.rows) return undefined;
    const parts = ({ id, hash, labelHash }: FollowedRow): string => `${id} ${hash} ${labelHash}`;
    return (this.digested ??= digest(this.rows.map(parts).join()));
  }

  /** Whether its rows may come from this file. No glob matches a hidden folder, such as the store. */
  readsFile(path: string): boolean {
    return this.configFiles.some(
      (start) => path.startsWith(start) && !/[\\/]\./.test(path.slice(start.length)),
    );
  }

  invalidate(): void {
    this.outdated = true;
    this.editedAt = performance.now();
  }

  /** Has the rows read again, without waiting for a pause in typing. */
  expire(): void {
    this.outdated = true;
  }

  /** The last reading, if it was of this text. */
  keptFor({ text, readsText }: Snapshot): KeptReading | undefined {
    return readsText && this.kept?.text === text ? this.kept?.reading : undefined;
  }

  /** Has the rows read again if their mode or fields are no longer those of the last reading. */
  followSuite(): void {
    if (this.readAs !== JSON.stringify(this.owner.reading())) this.outdated = true;
  }

  /** Resolves once the index agrees with the text. */
  async settled(): Promise<void> {
    if (this.outdated) this.reading ??= this.catchUp().finally(() => (this.reading = undefined));
    await this.reading;
  }

  within(spans: LineSpan[]): FollowedRow[] {
    return (this.rows ?? []).filter((row) => touches(row, spans));
  }

  /** The rows that start on a line, or else those that run through it. */
  at(line: number): FollowedRow[] {
    const rows = this.within([[line, line]]);
    const starting = rows.filter((row) => row.line === line);
    return starting.length > 0 ? starting : rows;
  }

  /** Whether the row has a fault that keeps it from being judged. */
  isFaulty(row: FollowedRow): boolean {
    return this.problems.some(
      ({ severity, line }) => severity === "error" && row.line <= line && line <= row.endLine,
    );
  }

  /** The row that a lens was drawn for, even if its identity has changed since. */
  find({ id, hash }: RowIdentity): FollowedRow | undefined {
    const rows = this.byId.get(id) ?? [];
    const alike = rows.filter((row) => row.hash === hash);
    const choices = alike.length > 0 ? alike : rows;
    return choices.find((row) => row.id === id) ?? choices[0];
  }

  /** What a run holds on a row. */
  summaryIn(view: RunView, row: FollowedRow): RowSummary | undefined {
    const own = view.row(row.id);
    // Placing every row is too slow to repeat for each verdict of a large run.
    if (readsAlike(own, row) || (view.isRunning && !own)) return own;
    return this.placementOf(view)?.verdictOf(row);
  }

  /** The row that a run's verdict is about. */
  rowOf(view: RunView, verdict: RowIdentity): FollowedRow | undefined {
    const { id } = verdict;
    const own = this.byId
      .get(id)
      ?.find((row) => row.id === id && readsAlike(row, view.row(id) ?? verdict));
    return own ?? this.placementOf(view)?.rowOf(id);
  }

  /** Whether a run's rows cannot be found, since it read other columns. They may well be there. */
  cannotMatch(view: RunView): boolean {
    const [was, is] = [view.header.mapping.fields, this.mapping?.fields];
    // Placing every row is slow, and is seldom needed for this.
    if (view.isRunning || (was.id === is?.id && was.input === is?.input)) return false;
    return this.placementOf(view)?.isUnmatched ?? false;
  }

  /** Undefined until the rows have been read. */
  placementOf(view: RunView): Placement | undefined {
    return this.place(view)?.placement;
  }

  /** The run as far as it is true of the rows now. It is the same object until either changes. */
  present(view: RunView): RunView {
    const placed = view.isRunning || this.ambiguity ? undefined : this.place(view);
    return placed ? (placed.present ??= placed.placement.present()) : view;
  }

  private place(view: RunView): Placed | undefined {
    const { rows } = this;
    if (!rows) return undefined;
    const known = this.placed.get(view);
    if (known?.rows === rows && known.revision === view.revision) return known;
    const placed = {
      rows,
      revision: view.revision,
      placement: new Placement(view, rows, this.mapping),
    };
    this.placed.set(view, placed);
    return placed;
  }

  private async catchUp(): Promise<void> {
    while (this.outdated) {
      const wait = this.editedAt + TYPING_PAUSE_MS - performance.now();
      if (wait > 0) await sleep(wait);
      else await this.read().catch((error: unknown) => this.refuse(error));
    }
    this.owner.onRead();
  }

  private async read(): Promise<void> {
    this.outdated = false;
    const reading = this.owner.reading();
    this.readAs = JSON.stringify(reading);
    const { inspectDataset, suiteHints } = await loadEngine();
    const { source, text = "", readsText } = await this.owner.snapshot();
    const keep = readsText === true && text.length <= MOST_CHARACTERS_KEPT;
    const mapped = { ...source, fields: reading.fields, sheet: reading.suite?.sheet };
    this.kept = undefined;
    const found = await inspectDataset(mapped, suiteHints(reading), { keep, layers: reading });
    this.kept = found.kept && { text, reading: found.kept };
    // What follows takes about as long again as the inspection's last step.
    await setImmediate();
    const before = this.rows ?? (await this.owner.judgedRows());

    this.rows = followRows(before, withTexts(found.rows, text), (id) => this.owner.wasJudged(id));
    this.digested = undefined;
    this.mapping = found.mapping;
    this.namesImageFiles = found.namesImageFiles;
    this.configFiles = found.configFiles;
    this.problems = found.problems;
    this.ambiguity = found.ambiguity;
    this.unknown = found.unknown;
    this.refusal = undefined;
    this.byId = new Map();
    for (const row of this.rows) {
      for (const id of [row.id, ...row.pastIds]) {
        this.byId.set(id, this.byId.get(id)?.concat(row) ?? [row]);
      }
    }
  }

  private refuse(error: unknown): void {
    if (!(error instanceof UnreadableText)) throw error;
    this.refusal = error;
    this.problems = [error.problem];
    this.ambiguity = undefined;
    this.rows = undefined;
    this.byId = new Map();
  }
}
