// `gate` and `baseline` on several suites, or on a suite that has several variants.

import { relative, sep } from "node:path";
import {
  asRefusal,
  type GatePlan,
  type GateRequest,
  prepare,
  type RunView,
  suitesAt,
  type Task,
  type VariantResult,
} from "../../../app";
import { UserError } from "../../../core/errors";
import { baselinesReport, type Entry, gatesReport } from "../../../core/gate/several";
import { hidePasswords } from "../../../core/passwords";
import { type Estimate, sumOfEstimates } from "../../../core/spending/estimate";
import { EXIT, type ExitCode } from "../../exit-codes";
import { gateStatus, type ProgressStatus, runStatus } from "../../output/progress";
import { print, tellOnce } from "../../output/terminal";
import { confirmCost, interruption, perform } from "../../perform";
import { describeBaselines, describeGates } from "./output";
import { type GatedFiles, publishGates, publishUndecided, withoutJobToken } from "./reports";
import { type GateFlags, gateRequestFor } from "./request";

type SuiteTask<Report> = Task<GatePlan[], VariantResult<Report>[]>;

interface Outcome<Report> {
  entry: Entry<Report>;
  run?: { view: RunView; files: GatedFiles };
}

export async function severalGates(paths: string[], flags: GateFlags): Promise<ExitCode> {
  const ended = await inTurn(paths, flags, gateStatus, (request) =>
    prepare({ ...request, kind: "gates" }),
  ).catch(async (error: unknown) => {
    await publishUndecided(error, paths, flags);
    throw error;
  });
  if (!ended) return EXIT.interrupted;
  const { outcomes, signal } = ended;
  const report = withoutJobToken(gatesReport(outcomes.map(({ entry }) => entry)));
  print(flags.json ? JSON.stringify(report) : describeGates(report));
  await publishGates(
    report,
    outcomes.map(({ run }) => run),
    paths,
    flags,
  );
  if (report.passed) return EXIT.done;
  if (signal.aborted) return EXIT.interrupted;
  return report.gates.some((gate) => gate.report?.passed === false) ? EXIT.failed : EXIT.usage;
}

export async function severalBaselines(paths: string[], flags: GateFlags): Promise<ExitCode> {
  const ended = await inTurn(paths, flags, runStatus, (request) =>
    prepare({ ...request, kind: "baselines" }),
  );
  if (!ended) return EXIT.interrupted;
  const report = withoutJobToken(baselinesReport(ended.outcomes.map(({ entry }) => entry)));
  print(flags.json ? JSON.stringify(report) : describeBaselines(report));
  if (report.written) return EXIT.done;
  if (ended.signal.aborted) return EXIT.interrupted;
  return report.baselines.some((one) => one.report?.written === false) ? EXIT.failed : EXIT.usage;
}

/** Asks once about the cost of all, and then takes each suite. Undefined if the user says no. */
async function inTurn<Report>(
  paths: string[],
  flags: GateFlags,
  status: ProgressStatus,
  make: (request: GateRequest) => Promise<SuiteTask<Report>>,
): Promise<{ outcomes: Outcome<Report>[]; signal: AbortSignal } | undefined> {
  requireFlagsFit(flags);
  const suites: { file: string; suitePath?: string; task: SuiteTask<Report> | UserError }[] = [];
  for (const file of await suitesAt(paths)) {
    const request = await gateRequestFor(file, flags).catch(asRefusal);
    if (request instanceof UserError) suites.push({ file, task: request });
    else suites.push({ file, ...request.place, task: await make(request).catch(asRefusal) });
  }

  async function estimate(): Promise<Estimate | undefined> {
    const estimates: (Estimate | undefined)[] = [];
    for (const { task } of suites)
      if (!(task instanceof UserError)) estimates.push(await task.estimate());
    return sumOfEstimates(estimates);
  }
  if (!(await confirmCost({ estimate }, flags))) return undefined;

  const signal = interruption();
  const outcomes: Outcome<Report>[] = [];
  for (const { file, suitePath, task } of suites) {
    const suite = relative(".", suitePath ?? file).replaceAll(sep, "/");
    if (task instanceof UserError) {
      outcomes.push(refused(suite, null, task));
      continue;
    }
    for (const one of await perform(task, status, { signal })) {
      const { subject, source } = one.gate.run;
      const variant = subject?.variant ?? null;
      if ("refusal" in one) {
        outcomes.push(refused(suite, variant, one.refusal));
        continue;
      }
      const { report, view } = one.result;
      view.overview().notices.forEach(tellOnce);
      const files = { datasetPath: source.path ?? file, suitePath };
      outcomes.push({ entry: { suite, variant, report, error: null }, run: { view, files } });
    }
  }
  return { outcomes, signal };
}

function refused(suite: string, variant: string | null, { message }: UserError): Outcome<never> {
  return { entry: { suite, variant, report: null, error: hidePasswords(message) } };
}

function requireFlagsFit(flags: GateFlags): void {
  const flag = flags.shard ? "--shard" : flags.export !== undefined && "--export";
  if (!flag) return;
  throw new UserError(
    `${flag} is for one run. Name one suite, and if it has several prompts or targets, choose one with --prompt and --target.`,
  );
}
