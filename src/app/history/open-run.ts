import { resolve } from "node:path";
import { UserError } from "../../core/errors";
import { isRelative, type RunFilter } from "../../core/runs/history";
import type { RunView } from "../run/run-view";
import { Workspace } from "../workspace/workspace";
import { RunCatalog } from "./run-catalog";
import { openRun } from "./stored-runs";

/** For whoever names runs, and no dataset. */
export function workspaceHere(store?: string): Workspace {
  return Workspace.around(resolve("any-dataset"), store);
}

export async function requireRun(
  workspace: Workspace,
  reference: string,
  scope?: RunFilter,
): Promise<RunView> {
  // A whole id needs no index.
  const known = await openRun(workspace, reference);
  if (known) return known;
  const { runId } = await new RunCatalog(workspace).resolve(reference, scope);
  const view = await openRun(workspace, runId);
  if (view) return view;
  throw new UserError(`Run ${runId} has just been deleted.`);
}

/** `latest` and `pinned` are looked for in the other run's line of history. */
export async function requirePair(
  workspace: Workspace,
  base: string,
  next: string,
): Promise<[base: RunView, next: RunView]> {
  const beside = (other: RunView, reference: string): Promise<RunView> =>
    requireRun(workspace, reference, { line: other.header });
  const baseLeads = !isRelative(base) || (base === "latest" && next === "pinned");
  const first = await requireRun(workspace, baseLeads ? base : next);
  return baseLeads ? [first, await beside(first, next)] : [await beside(first, base), first];
}
