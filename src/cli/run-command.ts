import { resolve } from "node:path";
import { connectRun } from "../app/connect-run";
import { describeEstimate, estimateRun } from "../app/estimate";
import { type RunOptions, startRun } from "../app/live-run";
import { planRuns, type RunPlan } from "../app/plan";
import type { RunView } from "../app/run-view";
import { fileSource } from "../app/sources";
import { locate } from "../app/suite-files";
import { Workspace } from "../app/workspace";
import { OFFLINE } from "../core/models/model";
import type { RunOverview } from "../core/runs/view";
import { OFFLINE_NOTICE } from "../core/runs/wording";
import { EXIT, type ExitCode } from "./exit-codes";
import { connectionFor, defaultJudgeFor } from "./judge-choice";
import { showProgress } from "./progress";
import { type RunFlags, suiteOverrides } from "./run-flags";
import { RunJson } from "./run-json";
import { describeRun } from "./run-summary";
import { subsetOf } from "./subset-flags";
import { confirm, isInteractive, print, tell } from "./terminal";

/** How a run shows a dataset that is not one of the user's files. */
interface Alias {
  /** Stands for its path. */
  name: string;
  notices: string[];
}

export async function runCommand(file: string, flags: RunFlags, alias?: Alias): Promise<ExitCode> {
  return performRun(await prepareRun(file, flags, alias), flags, describeRun);
}

/** Runs a plan, and prints its result as JSON or in the words of `describe`. */
export async function performRun(
  run: RunOptions,
  flags: RunFlags,
  describe: (view: RunView) => Promise<string>,
): Promise<ExitCode> {
  if (!(await approveSpending(run, flags))) {
    tell("Nothing was judged.");
    return EXIT.interrupted;
  }

  const interrupt = new AbortController();
  // Once only, so that a second Ctrl+C ends the process as usual.
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupt.abort());

  const json = flags.json ? new RunJson(run.plan.rows) : undefined;
  const live = startRun({
    ...run,
    signal: interrupt.signal,
    onRow: (record) => json?.add(record),
  });
  const { view, done } = live;
  json?.start(view.header);
  const hideProgress = showProgress(live);
  await done.finally(hideProgress);

  if (json) json.end(view.overview());
  else print(await describe(view));
  const code = conclude(view.overview());
  if (flags.export !== undefined) {
    const { writeExport } = await import("./export-command");
    await writeExport(view, flags.export, run.plan.source.path);
  }
  return code;
}

async function prepareRun(file: string, flags: RunFlags, alias?: Alias): Promise<RunOptions> {
  const overrides = await suiteOverrides(flags);
  const subset = subsetOf(flags);
  const { datasetPath, suite, suitePath } = await locate(file);
  if (flags.export !== undefined) {
    const { prepareExport } = await import("../app/export");
    prepareExport(flags.export, resolve(datasetPath));
  }
  const defaultJudge = defaultJudgeFor(overrides, suite);
  const source = {
    ...fileSource(datasetPath),
    ...(alias && { name: alias.name, path: undefined }),
  };
  const [plan] = await planRuns({ source, suite, overrides, defaultJudge, subset }, { suitePath });
  plan.notices.push(...(alias?.notices ?? []));
  return connectPlan(plan, datasetPath, flags);
}

export async function connectPlan(
  plan: RunPlan,
  datasetPath: string,
  flags: RunFlags,
): Promise<RunOptions> {
  const { judge } = plan.settings;
  if (judge.model === OFFLINE && flags.json) tell(OFFLINE_NOTICE);
  plan.notices.forEach(tell);
  if (flags.price) plan.calls.prices[judge.model] = flags.price;

  const models = await connectRun(plan, connectionFor(flags, plan.settings.judge));
  const workspace = Workspace.around(datasetPath, flags.store);
  return { plan, ...models, workspace, cache: flags.cache ? "use" : "off" };
}

/** A script is never asked. */
async function approveSpending(run: RunOptions, flags: RunFlags): Promise<boolean> {
  if (flags.yes || !isInteractive()) return true;
  const { plan, workspace } = run;
  const estimate = await estimateRun(plan, run, flags.cache ? workspace : undefined);
  if (!estimate || estimate.calls <= flags.confirmAbove) return true;
  return confirm(`This run makes ${describeEstimate(estimate)}. Go ahead?`);
}

function conclude({ state, error, summary, notices, header }: RunOverview): ExitCode {
  notices.filter((notice) => !header.notices.includes(notice)).forEach(tell);
  if (state === "cancelled") {
    tell("Cancelled. Run again to go on from here.");
    return EXIT.interrupted;
  }
  if (error) tell(`The run stopped. ${error.message}`);
  return error || summary.errors > 0 ? EXIT.failed : EXIT.done;
}
