import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { exportRun } from "../app/export";
import type { RunView } from "../app/run-view";
import { openRun } from "../app/stored-runs";
import { Workspace } from "../app/workspace";
import { UserError } from "../core/errors";
import { plural } from "../core/runs/wording";
import { tell } from "./terminal";

export async function exportCommand(runId: string, file: string, store?: string): Promise<void> {
  const workspace = Workspace.around(resolve("any-dataset"), store);
  const view = await openRun(workspace, runId);
  if (!view) {
    throw new UserError(
      `There is no run ${runId} in ${workspace.store}. ` +
        "Use the id that ends a run's summary, and --store if it is kept elsewhere.",
    );
  }
  // A store that is named may belong to any folder.
  const dataset = resolve(workspace.root, view.header.dataset);
  await writeExport(view, file, store === undefined && existsSync(dataset) ? dataset : undefined);
}

export async function writeExport(view: RunView, file: string, dataset?: string): Promise<void> {
  await exportRun(view, file, dataset);
  const { length } = await view.list({ sort: "line", filter: "all", search: "" });
  const missing = view.overview().summary.rows - length;
  tell(`Exported ${plural(length, "row")} to ${file}.`);
  if (missing > 0) tell(`The file lacks ${plural(missing, "row")} that the run did not reach.`);
}
