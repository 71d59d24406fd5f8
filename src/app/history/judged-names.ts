import { journalPath, listRunIds } from "../../store/journal-paths";
import { readHeaderIfKnown } from "../../store/journal-reader";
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
      const header = await readHeaderIfKnown(journalPath(store, { runId }));
      if (!header) continue;
      this.seenRuns.add(runId);
      this.names.add(header.dataset);
    }
    return this.names.has(dataset);
  }
}
