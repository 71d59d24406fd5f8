import {
  compareRuns,
  requirePair,
  requireRun,
  type RunView,
  teamOf,
  type Workspace,
  workspaceHere,
} from "../app";
import { withReason } from "../core/compare/wording";
import { UserError } from "../core/errors";
import { isObject } from "../core/json";
import type { Comparison, Run } from "./public";
import { withTeamNotices } from "./team-notices";

/** The rows' scores, for as long as the program holds the run. So a comparison needs no store. */
const views = new WeakMap<object, RunView>();

export function remember(run: Run, view: RunView): Run {
  views.set(run, view);
  return run;
}

export async function compare(
  base: Run | string,
  next: Run | string,
  options: { store?: string } = {},
): Promise<Comparison> {
  const workspace = workspaceHere(storeIn(options));
  const runs = [find(base), find(next)] as const;
  const [pair, notices] = await withTeamNotices(workspace, async () => {
    const needsStore = runs.some((run) => typeof run === "string");
    const away = needsStore && (await teamOf(workspace)?.check()) === false;
    return openBoth(...runs, workspace).catch((error: unknown) => {
      if (!away || !(error instanceof UserError)) throw error;
      throw new UserError(
        `The team store is not available, so only this machine was searched. ${error.message}`,
      );
    });
  });
  const comparison = compareRuns(...pair);
  const warnings = [
    ...comparison.warnings,
    ...notices.map((message) => ({ code: "store", message })),
  ];
  return { ...withReason(comparison), warnings };
}

function storeIn(options: unknown): string | undefined {
  if (isObject(options)) {
    const { store } = options;
    if (store === undefined || (typeof store === "string" && store !== "")) return store;
  }
  throw new UserError("The options of compare are { store }: a folder, or a postgres:// address.");
}

/** A copy of a run, as from JSON, is looked for in the store. */
function find(run: unknown): RunView | string {
  if (typeof run === "string") return run;
  if (isObject(run) && typeof run.runId === "string") return views.get(run) ?? run.runId;
  throw new UserError("compare takes two runs: each the run of an end event, or a run's id.");
}

async function openBoth(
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
