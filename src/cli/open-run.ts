import { resolve } from "node:path";
import type { RunView } from "../app/run-view";
import { openRun } from "../app/stored-runs";
import { Workspace } from "../app/workspace";
import { UserError } from "../core/errors";

/** For a command that names runs, and no dataset. */
export function workspaceHere(store?: string): Workspace {
  return Workspace.around(resolve("any-dataset"), store);
}

export async function requireRun(workspace: Workspace, runId: string): Promise<RunView> {
  const view = await openRun(workspace, runId);
  if (view) return view;
  throw new UserError(
    `There is no run ${runId} in ${workspace.store}. ` +
      "Use the id that ends a run's summary, and --store if it is kept elsewhere.",
  );
}
