import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { exportRun, requireRun, type RunView, workspaceHere } from "../../../app";
import { plural } from "../../../core/runs/wording";
import { tell } from "../../output/terminal";

export { prepareExport } from "../../../app";

/** Gives the id of the run. */
export async function exportCommand(
  reference: string,
  file: string,
  { store }: { store?: string },
): Promise<string> {
  const workspace = workspaceHere(store);
  const view = await requireRun(workspace, reference);
  // A store that is named may belong to any folder.
  const dataset = resolve(workspace.root, view.header.dataset);
  await writeExport(view, file, store === undefined && existsSync(dataset) ? dataset : undefined);
  return view.header.runId;
}

export async function writeExport(view: RunView, file: string, dataset?: string): Promise<void> {
  await exportRun(view, file, dataset);
  const { length } = await view.list({ sort: "line", filter: "all", search: "" });
  const missing = view.overview().summary.rows - length;
  tell(`Exported ${plural(length, "row")} to ${file}.`);
  if (missing > 0) tell(`The file lacks ${plural(missing, "row")} that the run did not reach.`);
}
