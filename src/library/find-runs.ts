// The runs that a program names, by their objects or their ids.
import { requirePair, requireRun, type RunView, teamOf, type Workspace } from "../app";
import { UserError } from "../core/errors";
import { isObject } from "../core/json";
import type { Run } from "./public";
import { withTeamNotices } from "./team-notices";

/** The rows' scores, for as long as the program holds the run. So a comparison needs no store. */
const views = new WeakMap<object, RunView>();

const homes = new WeakMap<RunView, Workspace | undefined>();

export function remember(run: Run, view: RunView, workspace: Workspace | undefined): Run {
  views.set(run, view);
  homes.set(view, workspace);
  return run;
}

/** Where a run that this program made is kept. */
export function homeOf(run: RunView | string | undefined): Workspace | undefined {
  return typeof run === "object" ? homes.get(run) : undefined;
}

/** A copy of a run, as from JSON, is looked for in the store. */
export function findRun(run: unknown, usage: string): RunView | string {
  if (typeof run === "string") return run;
  if (isObject(run) && typeof run.runId === "string") return views.get(run) ?? run.runId;
  throw new UserError(usage);
}

export async function openBoth(
  base: RunView | string,
  next: RunView | string,
  workspace: Workspace,
): Promise<[base: RunView, next: RunView]> {
  const beside = async (other: RunView, run: RunView | string): Promise<RunView> =>
    typeof run === "string" ? requireRun(workspace, run, { line: other.header }) : run;
  if (typeof base !== "string") return [base, await beside(base, next)];
  if (typeof next !== "string") return [await beside(next, base), next];
  return requirePair(workspace, base, next);
}

/** Gives what `open` does, with the team store's notices. */
export function lookUp<Found>(
  workspace: Workspace,
  runs: readonly (RunView | string | undefined)[],
  open: () => Promise<Found>,
): Promise<[Found, string[]]> {
  return withTeamNotices(workspace, async () => {
    const needsStore = runs.some((run) => typeof run === "string");
    const away = needsStore && (await teamOf(workspace)?.check()) === false;
    return open().catch((error: unknown) => {
      if (!away || !(error instanceof UserError)) throw error;
      throw new UserError(
        `The team store is not available, so only this machine was searched. ${error.message}`,
      );
    });
  });
}
