import { pathNow } from "../../core/runs/renames";
import { type DatasetName, readDatasetName } from "../../store/journal-dataset";
import { journalPath, listRunIds } from "../../store/journal-paths";
import { readRenames } from "../../store/renames-file";
import type { Workspace } from "../workspace/workspace";

/** Tells whether a store has runs of a dataset. It reads each journal's first line, once. */
export class JudgedNames {
  /** By run id. */
  private readonly names = new Map<string, DatasetName>();

  constructor(private readonly workspace: Workspace) {}

  async has(dataset: string): Promise<boolean> {
    const { store } = this.workspace;
    const renames = readRenames(store);
    for (const runId of listRunIds(store).reverse()) {
      const name = this.names.get(runId) ?? (await readDatasetName(journalPath(store, { runId })));
      if (!name) continue;
      this.names.set(runId, name);
      if (pathNow(name.dataset, name.startedAt, renames) === dataset) return true;
    }
    return false;
  }
}
