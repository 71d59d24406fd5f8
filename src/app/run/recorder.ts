import type { RowRecord, RunEnd, RunHeader } from "../../core/runs/run";
import type { RecordLocation } from "../../store/journal-format";
import { JournalWriter } from "../../store/journal-writer";
import { saveSummaries } from "../history/stored-summaries";
import { keepImagesOf } from "../images/image-bytes";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";
import { type Parent, placedIn } from "./amendment";
import { RunView } from "./run-view";
import type { Subscriber } from "./task";

/** The place of a record that no journal holds. */
const NOWHERE: RecordLocation = { path: "", extent: [0, 0] };

/** Keeps a run: in its journal, if there is a workspace, and in the view that front ends read. */
export class RunRecorder {
  readonly view: RunView;
  private readonly journal: JournalWriter | undefined;
  private readonly finishUpload: (() => Promise<void>) | undefined;
  private closing: Promise<void> | undefined;

  /** A run with a `parent` adds its verdicts to that view. Throws if the journal cannot be made. */
  constructor(
    readonly header: RunHeader,
    private readonly workspace: Workspace | undefined,
    private readonly parent?: Parent,
  ) {
    this.view = parent?.view ?? new RunView(header, true);
    this.journal = workspace && new JournalWriter(workspace.store, header);
    this.finishUpload = workspace && teamOf(workspace)?.follow(header.parent ?? header.runId);
    if (header.removed) this.view.remove(header.removed);
  }

  /** In this order, so that the view learns of an end that the journal could not take. */
  get subscribers(): Subscriber[] {
    return [
      (event) => {
        if (event.type === "row") this.addRow(event.record);
        if (event.type === "end") this.writeEnd(event.end);
      },
      (event) => (event.type === "end" ? this.close(event.end) : undefined),
    ];
  }

  addRow(given: RowRecord): void {
    const record = this.parent ? placedIn(this.parent, given) : given;
    if (this.workspace) keepImagesOf(record, this.workspace.store);
    this.view.add(record, this.journal?.addRow(record) ?? NOWHERE);
  }

  writeEnd(end: RunEnd): void {
    this.journal?.end(end);
  }

  /** Without an end, the run stays unfinished. Only the first call counts. */
  close(end?: RunEnd): Promise<void> {
    return (this.closing ??= this.finish(end).finally(this.finishUpload));
  }

  private async finish(end: RunEnd | undefined): Promise<void> {
    this.journal?.close();
    if (!end) return;
    if (this.header.parent !== undefined) return this.journal?.pack();
    this.view.finish(end);
    await this.journal?.pack();
    if (this.workspace) await saveSummaries(this.workspace.store, this.view);
  }
}
