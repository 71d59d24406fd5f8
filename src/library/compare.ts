import { compareRuns, failureChanges, workspaceHere } from "../app";
import { withReason } from "../core/compare/wording";
import { UserError } from "../core/errors";
import { isObject } from "../core/json";
import { findRun, homeOf, lookUp, openBoth } from "./find-runs";
import type { Comparison, Run } from "./public";

const USAGE = "compare takes two runs: each the run of an end event, or a run's id.";

export async function compare(
  base: Run | string,
  next: Run | string,
  options: { store?: string } = {},
): Promise<Comparison> {
  const workspace = workspaceHere(storeIn(options));
  const runs = [findRun(base, USAGE), findRun(next, USAGE)] as const;
  const [pair, notices] = await lookUp(workspace, runs, () => openBoth(...runs, workspace));
  const comparison = compareRuns(...pair);
  const warnings = [
    ...comparison.warnings,
    ...notices.map((message) => ({ code: "store", message })),
  ];
  const failures = pair.every(({ isStored }) => isStored)
    ? await failureChanges(pair[0], { workspace: homeOf(pair[1]) ?? workspace, run: pair[1] })
    : undefined;
  return { ...withReason(comparison), ...(failures && { failures }), warnings };
}

function storeIn(options: unknown): string | undefined {
  if (isObject(options)) {
    const { store } = options;
    if (store === undefined || (typeof store === "string" && store !== "")) return store;
  }
  throw new UserError("The options of compare are { store }: a folder, or a postgres:// address.");
}
