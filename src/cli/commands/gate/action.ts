import { type GateRequest, type LiveRun, prepare } from "../../../app";
import type { Shard } from "../../../core/datasets/shard";
import { UserError } from "../../../core/errors";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { gateStatus, runStatus } from "../../output/progress";
import { print, tellOnce } from "../../output/terminal";
import { confirmCost, interruption, perform } from "../../perform";
import { requestFor, reviewPlans } from "../../request";
import { writeExport } from "../export/action";
import { concludeShard, describeBaseline, describeGate } from "./output";
import {
  type GateReportFlags,
  prepareGateReports,
  publishGate,
  publishUndecided,
  wantsReports,
  withoutJobToken,
} from "./reports";

interface GateFlags extends RunFlags, GateReportFlags {
  allowMissing?: number | string;
  requireBaseline?: boolean;
}

export async function baselineCommand(file: string, flags: GateFlags): Promise<ExitCode> {
  const task = await prepare({ ...(await gateRequestFor(file, flags)), kind: "baseline" });
  if (!(await confirmCost(task, flags))) return EXIT.interrupted;

  const signal = interruption();
  const result = await perform(task, runStatus, { signal });
  const report = withoutJobToken(result.report);
  print(flags.json ? JSON.stringify(report) : describeBaseline(report));
  await wrapUp(result, flags);
  if (report.written) return EXIT.done;
  return signal.aborted ? EXIT.interrupted : EXIT.failed;
}

export async function gateCommand(file: string, flags: GateFlags): Promise<ExitCode> {
  if (flags.shard) return shardCommand(file, flags.shard, flags);
  prepareGateReports(flags);
  const { task, suitePath } = await gateRequestFor(file, flags)
    .then(async (request) => ({
      task: await prepare({ ...request, kind: "gate" }),
      suitePath: request.place?.suitePath,
    }))
    .catch(async (error: unknown) => {
      await publishUndecided(error, file, flags);
      throw error;
    });
  if (!(await confirmCost(task, flags))) return EXIT.interrupted;

  const signal = interruption();
  const result = await perform(task, gateStatus, { signal });
  const { plan, view } = result;
  const report = withoutJobToken(result.report);
  print(flags.json ? JSON.stringify(report) : describeGate(report, view.overview().summary));
  await publishGate(report, view, { datasetPath: plan.source.path ?? file, suitePath }, flags);
  await wrapUp(result, flags);
  if (report.passed) return EXIT.done;
  return signal.aborted ? EXIT.interrupted : EXIT.failed;
}

async function shardCommand(file: string, shard: Shard, flags: GateFlags): Promise<ExitCode> {
  if (wantsReports(flags)) {
    throw new UserError(
      "A shard has no result to report. Give those flags to judgelens merge --gate.",
    );
  }
  const task = await prepare({ ...(await gateRequestFor(file, flags)), kind: "gate-shard" });
  if (!(await confirmCost(task, flags))) return EXIT.interrupted;

  const run = await perform(task, runStatus, { signal: interruption() });
  const code = await concludeShard(task.plan, shard, run, flags.json);
  await wrapUp(run, flags);
  return code;
}

async function gateRequestFor(file: string, flags: GateFlags): Promise<GateRequest> {
  const request = await requestFor(file, flags);
  const { allowMissing, requireBaseline } = flags;
  return {
    ...request,
    overrides: { ...request.overrides, gate: allowMissing === undefined ? {} : { allowMissing } },
    requireBaseline,
    // The report itself says whether the heuristic judged.
    onPlan: (plans) => reviewPlans(plans, flags, { namesHeuristic: false }),
  };
}

async function wrapUp({ plan, view }: LiveRun, flags: GateFlags): Promise<void> {
  view.overview().notices.forEach(tellOnce);
  if (flags.export !== undefined) await writeExport(view, flags.export, plan.source.path);
}
