import { htmlReport, markdownReport, requireRun, type RunView, workspaceHere } from "../app";
import { UserError } from "../core/errors";
import { isObject } from "../core/json";
import { findRun, lookUp, openBoth } from "./find-runs";
import type { Run } from "./public";

const USAGE =
  'report takes the run of an end event or a run\'s id, and { format: "html" or "markdown", against, store }.';

export async function report(
  run: Run | string,
  options: { format?: "html" | "markdown"; against?: Run | string; store?: string } = {},
): Promise<string> {
  const given: unknown = options;
  if (!isObject(given)) throw new UserError(USAGE);
  const { format = "html", against, store, ...others } = options;
  const isStore = store === undefined || (typeof store === "string" && store !== "");
  if (!["html", "markdown"].includes(format) || !isStore || Object.keys(others).length > 0) {
    throw new UserError(USAGE);
  }

  const workspace = workspaceHere(store);
  const next = findRun(run, USAGE);
  const earlier = against === undefined ? undefined : findRun(against, USAGE);
  async function open(): Promise<[RunView | undefined, RunView]> {
    if (earlier !== undefined) return openBoth(earlier, next, workspace);
    return [undefined, typeof next === "string" ? await requireRun(workspace, next) : next];
  }
  const [[base, view]] = await lookUp(workspace, [earlier, next], open);
  if (!view.isStored || base?.isStored === false) {
    throw new UserError(
      "A report reads its rows from a store. Give evaluateDataset options.store.",
    );
  }
  return format === "html" ? (await htmlReport(view, base)).join("") : markdownReport(view, base);
}
