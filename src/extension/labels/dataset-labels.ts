import { existsSync, unwatchFile, watchFile } from "node:fs";
import pLimit from "p-limit";
import type * as vscode from "vscode";
import type { Calibration, LabelOptions, RunView } from "../../app";
import { messageOf, UserError } from "../../core/errors";
import type { Suite } from "../../core/suite/schema";
import type { LabelOf } from "../../core/trust/bias/finding";
import type { CalibrationReport, QueueName } from "../../core/trust/calibration/report";
import type { LabelsState, LabelValue, ShownLabel } from "../../protocol/trust";
import { loadEngine } from "../load-engine";
import { completeStep } from "../walkthrough";
import { countsOf, idsIn, withoutIds } from "./confusion";

/** It polls, as the editor's file watchers see nothing outside the workspace. */
const POLL_INTERVAL_MS = 700;

export interface RunLabels {
  state: LabelsState;
  byRow?: Map<string, ShownLabel>;
  report?: CalibrationReport;
  /** The labels that the report's bias rests on. */
  labelOf?: LabelOf;
}

interface Entry {
  /** What the reading was of. */
  of: unknown[];
  reading: Promise<RunLabels>;
  known: RunLabels;
}

interface Change {
  id: string;
  before: ShownLabel | undefined;
}

const WAITING: RunLabels = { state: { status: "waiting" } };

/** The labels beside a dataset, as they stand against each of its runs. */
export class DatasetLabels {
  private readonly entries = new WeakMap<RunView, Entry>();
  private readonly changes = new WeakMap<RunView, Change[]>();
  private readonly inTurn = pLimit(1);
  private era = 0;
  private watched: string | undefined;
  private disposed = false;

  constructor(
    private readonly uri: vscode.Uri,
    private readonly suite: () => Suite | undefined,
    private readonly present: (view: RunView) => RunView,
    private readonly onChange: () => void,
  ) {}

  /** What is known now. If that is out of date, a change is reported once it no longer is. */
  of(view: RunView): RunLabels {
    if (this.uri.scheme !== "file") return { state: { status: "no-file" } };
    return view.isRunning ? WAITING : this.entryFor(view).known;
  }

  current(view: RunView): Promise<RunLabels> {
    return this.entryFor(view).reading;
  }

  async calibration(view: RunView): Promise<Calibration> {
    if (this.uri.scheme !== "file") {
      throw new UserError("Labels are kept beside the dataset. Save it, and evaluate it again.");
    }
    const engine = await loadEngine();
    return new engine.Calibration(view, this.uri.fsPath, this.suite(), this.present(view));
  }

  async label(view: RunView, id: string, value: LabelValue, options?: LabelOptions): Promise<void> {
    await this.change(view, id, (labels) => labels.label(id, value, options));
    completeStep("label");
  }

  /** Goes to the label as it is now, which the page may not show yet. */
  note(view: RunView, id: string, note: string): Promise<void> {
    return this.change(view, id, (labels, now) => {
      if (!now || now.stale) throw new UserError("This row has no label to put the note on.");
      return labels.label(id, now.value, { note });
    });
  }

  skip(view: RunView, id: string, queue: QueueName): Promise<void> {
    return this.change(view, id, (labels) => labels.skip(id, queue));
  }

  remove(view: RunView, id: string): Promise<void> {
    return this.change(view, id, (labels) => labels.remove(id));
  }

  /** Takes back the run's last change, and tells which row that was. */
  undo(view: RunView): Promise<string | null> {
    return this.inTurn(() => this.takeBack(view));
  }

  private async takeBack(view: RunView): Promise<string | null> {
    const changes = this.changes.get(view);
    const last = changes?.at(-1);
    if (!last) return null;
    const { id, before } = last;
    const labels = await this.calibration(view);
    await labels.remove(id);
    if (before && !before.stale && before.source !== "dataset") {
      await labels.label(id, before.value, { chosen: before.source, note: before.note });
    }
    changes?.pop();
    this.expire();
    return id;
  }

  dispose(): void {
    this.disposed = true;
    if (this.watched !== undefined) unwatchFile(this.watched, this.expire);
    this.watched = undefined;
  }

  /** Reads and watches the labels again, for a dataset that is back in use. */
  resume(): void {
    this.disposed = false;
    this.era++;
  }

  private readonly expire = (): void => {
    this.era++;
    this.onChange();
  };

  /** One at a time, so that quick keys take effect in the order in which they were pressed. */
  private change(
    view: RunView,
    id: string,
    write: (labels: Calibration, before: ShownLabel | undefined) => Promise<void>,
  ): Promise<void> {
    return this.inTurn(async () => {
      const labels = await this.calibration(view);
      const before = (await this.current(view)).byRow?.get(id);
      await write(labels, before);
      this.changes.set(view, [...(this.changes.get(view) ?? []), { id, before }]);
      this.expire();
    });
  }

  private entryFor(view: RunView): Entry {
    const of = [this.present(view).overview(), this.era, this.suite()?.labelsAreRandom];
    const old = this.entries.get(view);
    if (old?.of.every((part, index) => part === of[index])) return old;
    const entry: Entry = { of, reading: this.read(view), known: old?.known ?? WAITING };
    this.entries.set(view, entry);
    void entry.reading.then((known) => {
      entry.known = known;
      this.onChange();
    });
    return entry;
  }

  private async read(view: RunView): Promise<RunLabels> {
    try {
      const labels = await this.calibration(view);
      this.watch(labels.labelsPath);
      const inDataset = view.rows().some(({ datasetLabel }) => datasetLabel);
      if (!inDataset && !existsSync(labels.labelsPath)) return { state: { status: "none" } };
      return {
        ...shown(this.present(view), await labels.report()),
        labelOf: await labels.labelsForBias(),
      };
    } catch (error) {
      return { state: { status: "failed", message: messageOf(error) } };
    }
  }

  private watch(path: string): void {
    if (this.disposed || this.watched !== undefined) return;
    this.watched = path;
    watchFile(path, { interval: POLL_INTERVAL_MS, persistent: false }, this.expire);
  }
}

function shown(view: RunView, report: CalibrationReport): RunLabels {
  const { agreement, corrected, notices, labels } = report;
  const differing = idsIn(agreement.confusion);
  const byRow = new Map<string, ShownLabel>();
  for (const { id, value, note, source, stale, taught } of labels) {
    const counted = !stale && taught !== "withheld" && view.row(id)?.status === "scored";
    const agrees = counted ? !differing.has(id) : null;
    byRow.set(id, { value, note, source, stale, agrees, ...(taught && { taught }) });
  }
  const counts = countsOf(agreement.confusion);
  const state = { agreement: withoutIds(agreement), counts, corrected, jury: report.jury, notices };
  return { state: { status: "read", ...state }, byRow, report };
}
