import { basename } from "node:path";
import { seededOrder } from "../../core/datasets/subset";
import { UserError } from "../../core/errors";
import { MODES } from "../../core/modes/modes";
import { sortRows } from "../../core/runs/query";
import type { RowSummary } from "../../core/runs/view";
import { plural } from "../../core/runs/wording";
import type { Suite } from "../../core/suite/schema";
import type { LabelOf } from "../../core/trust/bias/finding";
import { calibrate, type LabelledRun, labelsForBias } from "../../core/trust/calibration/calibrate";
import type { Chosen, LabelLine, LabelValue } from "../../core/trust/calibration/label-lines";
import { QUEUE_SEED, randomSample } from "../../core/trust/calibration/random-sample";
import type { CalibrationReport, LabelQueue, QueueName } from "../../core/trust/calibration/report";
import {
  isScored,
  labelledRow,
  type LabelledRow,
  readValue,
} from "../../core/trust/calibration/row-labels";
import { unsureQueue } from "../../core/trust/calibration/unsure-queue";
import { appendLabel, type LabelChange, labelsPathFor, readLabels } from "../../store/labels-file";
import type { RunView } from "../run/run-view";
import { outputHashOf } from "./output-hashes";

const QUEUE_PAGE = 20;

export interface LabelOptions {
  /** Say `random` only for a row that the random queue offered. Default: `hand`. */
  chosen?: Chosen;
  /** Without one, an earlier note stays. An empty one removes it. */
  note?: string;
}

/** A run and the labels beside its dataset. Each call sees the file and the run as they are now. */
export class Calibration {
  readonly labelsPath: string;
  private order: string[] = [];

  constructor(
    private readonly view: RunView,
    datasetPath: string,
    private readonly suite?: Pick<Suite, "labelsAreRandom">,
  ) {
    this.labelsPath = labelsPathFor(datasetPath);
  }

  async report(): Promise<CalibrationReport> {
    return calibrate(await this.labelledRun());
  }

  /** The labels that the report's bias rests on, to list its rows by. */
  async labelsForBias(): Promise<LabelOf> {
    return labelsForBias(await this.labelledRun());
  }

  async queue(name: QueueName, limit = QUEUE_PAGE): Promise<LabelQueue> {
    const { scored, sample, header } = await this.labelledRun();
    const rows =
      name === "unsure"
        ? unsureQueue(scored, header.settings)
        : sample.queue.map(({ summary: { id, line, preview } }) => ({ id, line, preview }));
    return { name, rows: rows.slice(0, limit), left: rows.length };
  }

  /** Labels the output that the run judged. */
  async label(id: string, value: LabelValue, options: LabelOptions = {}): Promise<void> {
    const { settings } = this.view.header;
    const { mode, scale } = settings;
    if (!readValue(value, settings, scale)) {
      const allowed =
        MODES[mode].verdictKind === "winner"
          ? "a, b or tie"
          : `pass, fail or a number from ${scale.min} to ${scale.max}`;
      throw new UserError(`${value} is not a label for a ${mode} row. Use ${allowed}.`);
    }
    await this.write(id, (standing) => ({
      label: value,
      scale: typeof value === "number" ? scale : undefined,
      // Second thoughts about a row do not undo its having been drawn.
      chosen: wasDrawn(standing) ? "random" : (options.chosen ?? "hand"),
      note: (options.note ?? standing?.note)?.trim() || undefined,
    }));
  }

  /** Takes a row out of a queue. A label that it already has is kept, and answers for it. */
  async skip(id: string, queue: QueueName): Promise<void> {
    await this.write(id, (standing) => ({
      label: standing?.label ?? "skip",
      scale: standing?.scale,
      chosen: wasDrawn(standing) ? "random" : queue,
      note: standing?.note,
    }));
  }

  /** Undoes a label or a skip. A dataset's own label is the dataset's to change. */
  async remove(id: string): Promise<void> {
    await this.write(id, (standing) => standing && { label: null, chosen: standing.chosen });
  }

  private async write(
    id: string,
    change: (standing?: LabelLine) => Omit<LabelChange, "id" | "output"> | undefined,
  ): Promise<void> {
    const row = this.view.row(id);
    const output = row && (await outputHashOf(this.view, row));
    if (output === undefined) {
      throw new UserError(`This run has no row ${id}. Judge the row, and then label it.`);
    }
    appendLabel(this.labelsPath, { id, output }, (standing) => {
      const next = change(standing);
      return next && { id, output, ...next };
    });
  }

  private async labelledRun(): Promise<LabelledRun> {
    const { view } = this;
    const book = readLabels(this.labelsPath);
    const all: LabelledRow<RowSummary>[] = [];
    for (const summary of sortRows(view.rows(), "line")) {
      const lines = [...(book.rows.get(summary.id)?.values() ?? [])];
      const output = lines.length === 0 ? undefined : await outputHashOf(view, summary);
      all.push(labelledRow(summary, view.header, lines, output));
    }
    const scored = all.filter((row): row is LabelledRow => isScored(row.summary));
    const sample = randomSample(this.inQueueOrder(scored), this.suite?.labelsAreRandom ?? false);
    return { header: view.header, all, scored, sample, notices: this.faults(book.unreadable) };
  }

  /** The shuffle hashes every id, so it is kept until the run's rows change. */
  private inQueueOrder(rows: LabelledRow[]): LabelledRow[] {
    const byId = new Map(rows.map((row) => [row.summary.id, row]));
    if (this.order.length !== byId.size || !this.order.every((id) => byId.has(id))) {
      const summaries = rows.map(({ summary }) => summary);
      this.order = seededOrder(summaries, QUEUE_SEED).map(({ id }) => id);
    }
    return this.order.flatMap((id) => byId.get(id) ?? []);
  }

  private faults(unreadable: number[]): string[] {
    const [first] = unreadable;
    if (first === undefined) return [];
    const others =
      unreadable.length > 1 ? ` and ${plural(unreadable.length - 1, "more line")}` : "";
    return [
      `Cannot read ${basename(this.labelsPath)}:${first}${others}. Mend or delete what is there.`,
    ];
  }
}

function wasDrawn(standing: LabelLine | undefined): boolean {
  return standing?.chosen === "random" && standing.label !== null;
}
