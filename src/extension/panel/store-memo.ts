import type { RunView, Workspace } from "../../app";
import { storeStamp } from "../datasets/journal-watch";

export interface RunInStore {
  view: RunView;
  /** As `DatasetState.presentRun`. */
  present: (runId: string) => RunView | undefined;
  store: () => Promise<Workspace>;
}

/** The shown run, without the rows that its dataset has lost. */
export function presentOf({ view, present }: RunInStore): RunView {
  return present(view.header.runId) ?? view;
}

/** What was read from the shown run's store. It is read again only when the store has changed. */
export class StoreMemo<Value> {
  private kept: { stamp: string; value: Promise<Value> } | undefined;

  constructor(
    private readonly run: RunInStore,
    private readonly read: (workspace: Workspace) => Promise<Value>,
  ) {}

  async get(): Promise<Value> {
    const workspace = await this.run.store();
    const { view } = this.run;
    const summary = view.isRunning ? undefined : view.overview().summary;
    // A live run changes its store all the time, and a re-judge adds calls but no run.
    const stamp = summary
      ? `${summary.calls} ${summary.cachedCalls} ${[...view.removed].join()} ${await storeStamp(workspace.store)}`
      : "running";
    if (this.kept?.stamp !== stamp) {
      const value = this.read(workspace);
      this.kept = { stamp, value };
      value.catch(() => (this.kept = undefined));
    }
    return this.kept.value;
  }
}
