import { prepare, requireRun, suiteOfRun, workspaceHere } from "../app";
import { UserError } from "../core/errors";
import { findRun, homeOf, lookUp } from "./find-runs";
import { ProgramKeys } from "./keys";
import { layersOf, requireOptions } from "./options";
import type { Failures, FailuresOptions, Run } from "./public";

const USAGE = "nameFailures takes a run: that of an end event, or a run's id.";

export async function nameFailures(
  run: Run | string,
  options: FailuresOptions = {},
): Promise<Failures> {
  requireOptions(options);
  const { base: earlier, more = false, startOver = false, ...shared } = options;
  if (typeof more !== "boolean" || typeof startOver !== "boolean")
    throw new UserError("options.more and options.startOver must be true or false.");
  const { store, signal, cache } = shared;
  if (typeof store === "boolean")
    throw new UserError("Failure modes are kept in the store. Leave out store: false.");
  const named = [run, earlier ?? []].flat().map((one) => findRun(one, USAGE));
  if (named.some((one) => typeof one !== "string" && !one.isStored))
    throw new UserError("Failure modes are kept in the store, so judge the rows with one.");
  const [id = "", baseId] = named.map((one) => (typeof one === "string" ? one : one.header.runId));
  const workspace = homeOf(named[0]) ?? workspaceHere(store);

  const [report, notices] = await lookUp(workspace, [id], async () => {
    const view = await requireRun(workspace, id);
    const line = view.header;
    const base = baseId === undefined ? undefined : await requireRun(workspace, baseId, { line });
    const suite = await suiteOfRun(workspace, view.header);
    const { overrides } = layersOf(shared, suite, { needsJudge: false });
    const task = await prepare({
      ...{ workspace, run: view, base, more, startOver, suite, overrides },
      connection: new ProgramKeys(overrides, options),
      cache: cache === false ? "off" : "use",
      kind: "failures",
    });
    return task.start({ signal });
  });
  signal?.throwIfAborted();
  return { ...report, notices: [...report.notices, ...notices] };
}
