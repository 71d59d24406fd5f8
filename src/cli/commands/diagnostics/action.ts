import { prepare, type Task } from "../../../app";
import type { DiagnosticReport } from "../../../core/trust/diagnostics/diagnostic";
import { describeProgress } from "../../../core/trust/diagnostics/titles";
import { describeStanding } from "../../../core/trust/diagnostics/wording";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { print, tell, tellOnce } from "../../output/terminal";
import { confirmShownCost, interruption, perform } from "../../perform";
import { oneVariantRequest } from "../../request";
import { auditLines, consistencyLines } from "./output";

interface ConsistencyFlags extends RunFlags {
  repeats?: number;
}

export async function auditCommand(file: string, flags: RunFlags): Promise<ExitCode> {
  // An audit always samples, so a seed needs no --sample beside it.
  const { seed, sample } = flags;
  const request = await oneVariantRequest(
    file,
    sample === undefined ? { ...flags, seed: undefined } : flags,
  );
  return performDiagnostic(await prepare({ ...request, kind: "audit", seed }), flags, auditLines);
}

export async function consistencyCommand(file: string, flags: ConsistencyFlags): Promise<ExitCode> {
  const request = await oneVariantRequest(file, flags);
  const task = await prepare({ ...request, kind: "consistency", repeats: flags.repeats });
  return performDiagnostic(task, flags, consistencyLines);
}

async function performDiagnostic<Report extends DiagnosticReport>(
  task: Task<unknown, Report>,
  flags: RunFlags,
  linesOf: (report: Report) => string[],
): Promise<ExitCode> {
  if (!(await confirmShownCost(task, flags))) return EXIT.interrupted;

  const report = await perform(task, describeProgress, { signal: interruption() });
  const { history, ...published } = report;
  print(flags.json ? JSON.stringify(published) : linesOf(report).join("\n"));
  report.notices.forEach(tellOnce);
  const unfinished = describeStanding(report, []);
  if (unfinished) tell(unfinished);
  if (report.state === "cancelled") return EXIT.interrupted;
  return report.state === "stopped" || report.errors > 0 ? EXIT.failed : EXIT.done;
}
