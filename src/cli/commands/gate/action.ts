import { type GatePlan, planGate, requireBaseline } from "../../../app/gate/plan-gate";
import { connectGate, estimateGate, type Gate, startGate } from "../../../app/gate/run-gate";
import { type GateOptions, startBaseline } from "../../../app/gate/set-baseline";
import type { Connection } from "../../../app/models/connect";
import { connectRun } from "../../../app/models/connect-run";
import type { RunView } from "../../../app/run/run-view";
import { Workspace } from "../../../app/workspace/workspace";
import { UserError } from "../../../core/errors";
import { EXIT, type ExitCode } from "../../exit-codes";
import { connectionFor } from "../../models/judge-choice";
import { showProgress } from "../../output/progress";
import { plain, print, styled, tellOnce } from "../../output/terminal";
import { requestFor, requireFlagsFit } from "../run/action";
import { approveEstimate, approveSpending, interruption } from "../run/steps";
import type { GateFlags } from "./command";
import { describeGate, showGateProgress } from "./output";
import {
  prepareGateReports,
  publishGate,
  publishUndecided,
  wantsReports,
  withoutJobToken,
} from "./reports";
import { performGateShard } from "./shard";

export async function baselineCommand(file: string, flags: GateFlags): Promise<ExitCode> {
  const { planned, connection, options } = await prepare(file, flags);
  const { plan } = planned;
  const run = { ...options, ...(await connectRun(plan, connection)) };
  if (!(await approveSpending([{ ...run, plan }], flags))) return EXIT.interrupted;

  const signal = interruption();
  const live = startBaseline(planned, { ...run, signal });
  const report = withoutJobToken(await live.done.finally(showProgress([live.run])));

  const { headline, notes, written } = report;
  if (flags.json) print(JSON.stringify(report));
  else print([styled("bold", plain(headline)), ...notes.map(plain)].join("\n"));
  await wrapUp(live.run.view, planned, flags);
  if (written) return EXIT.done;
  return signal.aborted ? EXIT.interrupted : EXIT.failed;
}

export async function gateCommand(file: string, flags: GateFlags): Promise<ExitCode> {
  if (flags.shard && wantsReports(flags)) {
    throw new UserError(
      "A shard has no result to report. Give those flags to judgelens merge --gate.",
    );
  }
  prepareGateReports(flags);
  const { gate, options } = await prepareGate(file, flags).catch(async (error: unknown) => {
    await publishUndecided(error, file, flags);
    throw error;
  });
  const cached = flags.cache ? options.workspace : undefined;
  if (!(await approveEstimate(() => estimateGate(gate, cached), flags))) return EXIT.interrupted;

  const signal = interruption();
  if (flags.shard) {
    const { view, code } = await performGateShard(
      gate,
      flags.shard,
      { ...options, signal },
      flags.json,
    );
    await wrapUp(view, gate, flags);
    return code;
  }
  const live = startGate(gate, { ...options, signal });
  const report = withoutJobToken(await live.done.finally(showGateProgress(live)));

  const { view } = live.run;
  print(flags.json ? JSON.stringify(report) : describeGate(report, view.overview().summary));
  const datasetPath = gate.plan.source.path ?? file;
  await publishGate(report, view, { datasetPath, suitePath: gate.place.suitePath }, flags);
  await wrapUp(view, gate, flags);
  if (report.passed) return EXIT.done;
  return signal.aborted ? EXIT.interrupted : EXIT.failed;
}

async function prepareGate(
  file: string,
  flags: GateFlags,
): Promise<{ gate: Gate; options: GateOptions }> {
  const { planned, connection, options } = await prepare(file, flags);
  if (flags.requireBaseline) await requireBaseline(planned.baselinePath);
  return { gate: await connectGate(planned, connection), options };
}

async function prepare(
  file: string,
  flags: GateFlags,
): Promise<{ planned: GatePlan; connection: Connection; options: GateOptions }> {
  const { request, suitePath, datasetPath } = await requestFor(file, flags);
  const { allowMissing } = flags;
  const overrides = {
    ...request.overrides,
    gate: allowMissing === undefined ? {} : { allowMissing },
  };
  const planned = await planGate({ ...request, overrides }, { suitePath });
  const { plan } = planned;
  requireFlagsFit([plan], flags);
  plan.notices.forEach(tellOnce);
  const { judge } = plan.settings;
  if (flags.price) plan.calls.prices[judge.model] = flags.price;
  return {
    planned,
    connection: connectionFor(flags, judge, plan.subject?.target),
    options: {
      workspace: Workspace.around(datasetPath, flags.store),
      cache: flags.cache ? "use" : "off",
    },
  };
}

async function wrapUp(view: RunView, { plan }: GatePlan, flags: GateFlags): Promise<void> {
  view.overview().notices.forEach(tellOnce);
  if (flags.export === undefined) return;
  const { writeExport } = await import("../export/action");
  await writeExport(view, flags.export, plan.source.path);
}
