import { resolve } from "node:path";
import { fileSource } from "../../../app/datasets/sources";
import { connectRun } from "../../../app/models/connect-run";
import { planRuns, type RunPlan, type RunRequest } from "../../../app/plan/plan";
import { locate } from "../../../app/plan/suite-files";
import { type RunOptions, startRun } from "../../../app/run/live-run";
import type { RunView } from "../../../app/run/run-view";
import { Workspace } from "../../../app/workspace/workspace";
import { UserError } from "../../../core/errors";
import { OFFLINE } from "../../../core/models/model";
import { OFFLINE_NOTICE } from "../../../core/runs/wording";
import { isModel } from "../../../core/targets/variant";
import { EXIT, type ExitCode } from "../../exit-codes";
import { type RunFlags, suiteOverrides } from "../../flags/run-flags";
import { subsetOf } from "../../flags/subset-flags";
import { connectionFor, defaultJudgeFor } from "../../models/judge-choice";
import { showProgress } from "../../output/progress";
import { RunJson } from "../../output/run-json";
import { describeRun } from "../../output/run-summary";
import { print, tellOnce } from "../../output/terminal";
import { approveSpending, conclude, interruption } from "./steps";

/** How a run shows a dataset that is not one of the user's files. */
interface Alias {
  /** Stands for its path. */
  name: string;
  notices: string[];
  /** Where its runs are kept. */
  workspace: Workspace;
}

type Runs = [RunOptions, ...RunOptions[]];

export async function runCommand(file: string, flags: RunFlags, alias?: Alias): Promise<ExitCode> {
  const runs = await prepareRuns(file, flags, alias);
  const [run] = runs;
  if (runs.length === 1) return performRun(run, flags, (view) => describeRun(view, run.workspace));
  const { performVariants } = await import("./variants");
  return performVariants(runs, flags);
}

/** Runs a plan, and prints its result as JSON or in the words of `describe`. */
export async function performRun(
  run: RunOptions,
  flags: RunFlags,
  describe: (view: RunView) => Promise<string>,
): Promise<ExitCode> {
  if (!(await approveSpending([run], flags))) return EXIT.interrupted;

  const json = flags.json ? new RunJson(run.plan.rows) : undefined;
  const live = startRun({ ...run, signal: interruption(), onRow: (record) => json?.add(record) });
  const { view, done } = live;
  json?.start(view.header);
  const hideProgress = showProgress([live]);
  await done.finally(hideProgress);

  if (json) json.end(view.overview());
  else print(await describe(view));
  const code = conclude([view.overview()]);
  if (flags.export !== undefined) {
    const { writeExport } = await import("../export/action");
    await writeExport(view, flags.export, run.plan.source.path);
  }
  return code;
}

/** What the file and the flags ask for, before the dataset is read. */
export async function requestFor(
  file: string,
  flags: RunFlags,
  alias?: Alias,
): Promise<{ request: RunRequest; datasetPath: string; suitePath: string | undefined }> {
  const overrides = await suiteOverrides(flags);
  const subset = subsetOf(flags);
  const { datasetPath, suite, suitePath } = await locate(file);
  if (flags.export !== undefined) {
    const { prepareExport } = await import("../../../app/reports/export");
    prepareExport(flags.export, resolve(datasetPath));
  }
  const defaultJudge = defaultJudgeFor(overrides, suite);
  const source = {
    ...fileSource(datasetPath),
    ...(alias && { name: alias.name, path: undefined }),
  };
  const { targetBaseUrl } = flags;
  const request = { source, suite, overrides, defaultJudge, subset, targetBaseUrl };
  return { request, datasetPath, suitePath };
}

export async function prepareRuns(file: string, flags: RunFlags, alias?: Alias): Promise<Runs> {
  const { request, datasetPath, suitePath } = await requestFor(file, flags, alias);
  const plans = await planRuns(request, { suitePath });
  for (const plan of plans) plan.notices.push(...(alias?.notices ?? []));
  requireFlagsFit(plans, flags);

  const [first, ...others] = plans;
  const runs: Runs = [await connectPlan(first, datasetPath, flags)];
  for (const plan of others) runs.push(await connectPlan(plan, datasetPath, flags));
  if (alias) for (const run of runs) run.workspace = alias.workspace;
  return runs;
}

export function requireFlagsFit(plans: RunPlan[], flags: RunFlags): void {
  if (plans.length > 1 && flags.shard) {
    throw new UserError(
      "--shard divides one run, and there is one for each prompt and target. " +
        "Choose one with --prompt and --target.",
    );
  }
  if (plans.length > 1 && flags.export !== undefined) {
    throw new UserError(
      "--export writes one run, and there is one for each prompt and target. " +
        "Leave it out, then use judgelens export RUN FILE.",
    );
  }
  const used = plans.some(
    ({ subject }) =>
      subject && isModel(subject.target) && subject.target.baseUrl === flags.targetBaseUrl,
  );
  if (flags.targetBaseUrl !== undefined && !used) {
    throw new UserError(
      "--target-base-url needs a model as the target, or an openai-compatible one among several. " +
        "Add --target PROVIDER:MODEL.",
    );
  }
}

export async function connectPlan(
  plan: RunPlan,
  datasetPath: string,
  flags: RunFlags,
): Promise<RunOptions> {
  const { judge } = plan.settings;
  if (judge.model === OFFLINE && flags.json) tellOnce(OFFLINE_NOTICE);
  plan.notices.forEach(tellOnce);
  if (flags.price) plan.calls.prices[judge.model] = flags.price;

  const models = await connectRun(plan, connectionFor(flags, judge, plan.subject?.target));
  const workspace = Workspace.around(datasetPath, flags.store);
  return { plan, ...models, workspace, cache: flags.cache ? "use" : "off" };
}
