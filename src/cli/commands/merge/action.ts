import { resolve } from "node:path";
import {
  baselineFromRun,
  fileSource,
  gateStoredRun,
  locate,
  type Located,
  prepareExport,
  prepareMerge,
  requireCurrentPrompt,
  requireCurrentSuite,
  type RunView,
  ShardFault,
  Workspace,
  writeMerge,
} from "../../../app";
import { UserError } from "../../../core/errors";
import { plural } from "../../../core/runs/wording";
import { EXIT, type ExitCode } from "../../exit-codes";
import { RunJson } from "../../output/run-json";
import { describeRun } from "../../output/run-summary";
import { print, tell } from "../../output/terminal";
import { conclude } from "../../perform";
import { writeExport } from "../export/action";
import { describeBaseline, describeGate } from "../gate/output";
import {
  type GateReportFlags,
  prepareGateReports,
  publishGate,
  publishUndecided,
  wantsReports,
  withExportAsReport,
  withoutJobToken,
} from "../gate/reports";

interface MergeFlags extends GateReportFlags {
  gate?: boolean;
  baseline?: boolean;
  allowMissing?: number | string;
  requireBaseline?: boolean;
  experiment?: string;
  store?: string;
  export?: string;
}

export async function mergeCommand(
  file: string,
  shards: string[],
  given: MergeFlags,
): Promise<ExitCode> {
  const flags = given.gate ? withExportAsReport(given) : given;
  requireFlagsFit(flags);
  prepareGateReports(flags);
  try {
    return await mergeAndDecide(await locate(file), shards, flags);
  } catch (error) {
    await publishUndecided(error, [file], flags);
    if (!(error instanceof ShardFault)) throw error;
    const { message } = error;
    const failure = withoutJobToken({
      format: 1,
      runId: null,
      passed: false,
      error: message,
      stages: [],
    });
    tell(failure.error);
    if (flags.json) print(JSON.stringify(failure));
    return EXIT.failed;
  }
}

async function mergeAndDecide(
  located: Located,
  shards: string[],
  flags: MergeFlags,
): Promise<ExitCode> {
  const { datasetPath } = located;
  if (flags.export !== undefined) prepareExport(flags.export, resolve(datasetPath));
  const workspace = Workspace.around(datasetPath, flags.store);
  const decides = flags.gate ?? flags.baseline;

  const { experiment } = flags;
  const source = fileSource(datasetPath);
  const merge = await prepareMerge({ ...located, source, experiment, shards, workspace });
  if (decides) {
    requireCurrentSuite(merge.header, located.suite);
    await requireCurrentPrompt(merge.header, workspace);
  }

  const json = flags.json && !decides ? new RunJson(merge.header, merge.rows) : undefined;
  const view = await writeMerge(merge, workspace, (record) => json?.add(record));
  await json?.end(view);
  tell(`Merged ${plural(merge.header.mergedFrom?.length ?? 0, "shard")}.`);
  if (flags.export !== undefined) await writeExport(view, flags.export, resolve(datasetPath));

  if (decides) return decide(view, located, flags);
  if (!json) print(withoutJobToken([await describeRun(view, workspace)]).join(""));
  return conclude([view.overview()]);
}

async function decide(view: RunView, located: Located, flags: MergeFlags): Promise<ExitCode> {
  const { datasetPath, suite, suitePath } = located;
  const { allowMissing = suite?.gate?.allowMissing } = flags;
  const request = {
    source: { ...fileSource(datasetPath), path: resolve(datasetPath) },
    suite: { ...suite, gate: { ...suite?.gate, allowMissing } },
    suitePath,
    judgeNamed: view.header.judgeNamed,
    requireBaseline: flags.requireBaseline,
  };
  if (flags.baseline) {
    const report = withoutJobToken(await baselineFromRun(view, request));

    print(flags.json ? JSON.stringify(report) : describeBaseline(report));
    return report.written ? EXIT.done : EXIT.failed;
  }

  const report = withoutJobToken(await gateStoredRun(view, request));
  print(flags.json ? JSON.stringify(report) : describeGate(report, view.overview().summary));
  await publishGate(report, view, located, flags);
  return report.passed ? EXIT.done : EXIT.failed;
}

/** Ignoring these would leave a pipeline green that its author believes to be gated. */
function requireFlagsFit(flags: MergeFlags): void {
  if (!flags.gate && wantsReports(flags)) {
    throw new UserError("--report, --junit, --github and --comment report a gate. Add --gate.");
  }
  if (!flags.gate && flags.requireBaseline) throw new UserError("--require-baseline needs --gate.");
  if (!flags.gate && !flags.baseline && flags.allowMissing !== undefined) {
    throw new UserError("--allow-missing needs --gate or --baseline.");
  }
}
