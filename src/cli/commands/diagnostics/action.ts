import { describeEstimate } from "../../../app/run/estimate";
import type { RunOptions } from "../../../app/run/live-run";
import { planAudit, runAudit } from "../../../app/trust/audit";
import { planConsistency, runConsistency } from "../../../app/trust/consistency";
import type { DiagnosticPlan } from "../../../app/trust/diagnostic-plan";
import type { DiagnosticOptions } from "../../../app/trust/run-diagnostic";
import type { DiagnosticReport } from "../../../core/trust/diagnostics/diagnostic";
import { describeProgress } from "../../../core/trust/diagnostics/titles";
import { describeStanding } from "../../../core/trust/diagnostics/wording";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { keepDrawing } from "../../output/progress";
import { confirm, isInteractive, print, tell, tellOnce } from "../../output/terminal";
import { prepareRuns } from "../run/action";
import { interruption } from "../run/steps";
import type { ConsistencyFlags } from "./command";
import { auditLines, consistencyLines } from "./output";

export async function auditCommand(file: string, flags: RunFlags): Promise<ExitCode> {
  // An audit always samples, so a seed needs no --sample beside it.
  const { seed, sample, cache } = flags;
  const run = await firstRun(file, sample === undefined ? { ...flags, seed: undefined } : flags);
  const audit = await planAudit({ ...run, seed, cache: cache ? "use" : "off" });
  return perform(audit, flags, (options) => runAudit(audit, options), auditLines);
}

export async function consistencyCommand(file: string, flags: ConsistencyFlags): Promise<ExitCode> {
  const check = await planConsistency({ ...(await firstRun(file, flags)), repeats: flags.repeats });
  return perform(check, flags, (options) => runConsistency(check, options), consistencyLines);
}

async function firstRun(file: string, flags: RunFlags): Promise<RunOptions> {
  const [first, ...others] = await prepareRuns(file, flags);
  if (others.length > 0) {
    const variant = first.plan.subject?.variant ?? "";
    tell(`The outputs are those of ${variant}. To try others, use --prompt or --target.`);
  }
  return first;
}

async function perform<Report extends DiagnosticReport>(
  diagnostic: DiagnosticPlan,
  flags: RunFlags,
  run: (options: DiagnosticOptions) => Promise<Report>,
  linesOf: (report: Report) => string[],
): Promise<ExitCode> {
  if (!(await approve(diagnostic, flags))) return EXIT.interrupted;

  let shown = { share: 0, status: "" };
  const hideProgress = keepDrawing(() => shown);
  const report = await run({
    signal: interruption(),
    onProgress(progress) {
      shown = { share: progress.done / (progress.total || 1), status: describeProgress(progress) };
    },
  }).finally(hideProgress);

  print(flags.json ? JSON.stringify(report) : linesOf(report).join("\n"));
  report.notices.forEach(tellOnce);
  const unfinished = describeStanding(report, []);
  if (unfinished) tell(unfinished);
  if (report.state === "cancelled") return EXIT.interrupted;
  return report.state === "stopped" || report.errors > 0 ? EXIT.failed : EXIT.done;
}

/** The cost always comes first, but a script is never asked. */
async function approve({ estimate }: DiagnosticPlan, flags: RunFlags): Promise<boolean> {
  if (!estimate || estimate.calls === 0) return true;
  tell(`This makes up to ${describeEstimate(estimate)}.`);
  if (flags.yes || !isInteractive() || estimate.calls <= flags.confirmAbove) return true;
  const approved = await confirm("Go ahead?");
  if (!approved) tell("Nothing was judged.");
  return approved;
}
