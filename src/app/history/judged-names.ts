import { readDatasetName } from "../../store/journal-dataset";
import { journalPath, listRunIds } from "../../store/journal-paths";
import type { Workspace } from "../workspace/workspace";

/** Tells whether a store has runs of a dataset. It reads each journal's first line, once. */
export class JudgedNames {
  private readonly seenRuns = new Set<string>();
  private readonly names = new Set<string>();

  constructor(private readonly workspace: Workspace) {}

  async has(dataset: string): Promise<boolean> {
    const { store } = this.workspace;
    for (const runId of listRunIds(store).reverse()) {
      if (this.names.has(dataset)) break;
      if (this.seenRuns.has(runId)) continue;
      const name = await readDatasetName(journalPath(store, { runId }));
      if (name === undefined) continue;
      this.seenRuns.add(runId);
      this.names.add(name);
    }
    return this.names.has(dataset);
  }
}
