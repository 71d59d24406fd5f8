import { type LiveRun, prepare, SeveralVariants } from "../../../app";
import type { Shard } from "../../../core/datasets/shard";
import { UserError } from "../../../core/errors";
import { EXIT, type ExitCode } from "../../exit-codes";
import { gateStatus, runStatus } from "../../output/progress";
import { print, tellOnce } from "../../output/terminal";
import { confirmCost, interruption, perform } from "../../perform";
import { writeExport } from "../export/action";
import { concludeShard, describeBaseline, describeGate } from "./output";
import {
  prepareGateReports,
  publishGate,
  publishUndecided,
  wantsReports,
  withExportAsReport,
  withoutJobToken,
} from "./reports";
import { type GateFlags, gateRequestFor, loneFile } from "./request";
import { severalBaselines, severalGates } from "./several";

export async function baselineCommand(files: string[], flags: GateFlags): Promise<ExitCode> {
  const file = loneFile(files);
  if (file === undefined) return severalBaselines(files, flags);
  const request = await gateRequestFor(file, flags);
  const task = await prepare({ ...request, kind: "baseline" }).catch(unlessSeveral);
  if (!task) return severalBaselines(files, flags);
  if (!(await confirmCost(task, flags))) return EXIT.interrupted;

  const signal = interruption();
  const result = await perform(task, runStatus, { signal });
  const report = withoutJobToken(result.report);
  print(flags.json ? JSON.stringify(report) : describeBaseline(report));
  await wrapUp(result, flags);
  if (report.written) return EXIT.done;
  return signal.aborted ? EXIT.interrupted : EXIT.failed;
}

export async function gateCommand(files: string[], given: GateFlags): Promise<ExitCode> {
  const file = loneFile(files);
  if (file !== undefined && given.shard) return shardCommand(file, given.shard, given);
  const flags = withExportAsReport(given);
  prepareGateReports(flags);
  if (file === undefined) return severalGates(files, flags);
  const { task, suitePath } = await gateRequestFor(file, flags)
    .then(async (request) => ({
      task: await prepare({ ...request, kind: "gate" }).catch(unlessSeveral),
      suitePath: request.place?.suitePath,
    }))
    .catch(async (error: unknown) => {
      await publishUndecided(error, files, flags);
      throw error;
    });
  if (!task) return severalGates(files, flags);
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

function unlessSeveral(error: unknown): undefined {
  if (error instanceof SeveralVariants) return undefined;
  throw error;
}

async function wrapUp({ plan, view }: LiveRun, flags: GateFlags): Promise<void> {
  view.overview().notices.forEach(tellOnce);
  if (flags.export !== undefined) await writeExport(view, flags.export, plan.source.path);
}
