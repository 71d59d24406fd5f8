import { resolve } from "node:path";
import { prepareReportFile, writeWhole } from "../app/export-files";
import type { GatePlan } from "../app/gate/plan-gate";
import { documentOfGate, withoutToken } from "../app/reports/gate-reports";
import { appendStepSummary, commentOnPullRequest, tokenIn } from "../app/reports/github-actions";
import type { RunView } from "../app/run-view";
import { Workspace } from "../app/workspace";
import { messageOf } from "../core/errors";
import type { GateReport } from "../core/gate/report";
import { gateAnnotations, workflowCommand } from "../core/reports/annotations";
import { gateJunit } from "../core/reports/junit-cases";
import { toMarkdown } from "../core/reports/markdown";
import type { GateReportFlags } from "./report-program";
import { tell } from "./terminal";

/** Before any call is paid for. */
export function prepareGateReports({ report, junit }: GateReportFlags): void {
  if (report !== undefined) prepareReportFile(report, ".md");
  if (junit !== undefined) prepareReportFile(junit, ".xml");
}

/** Whatever goes wrong here is a warning: the gate's result stands. */
export async function publishGate(
  gate: GateReport,
  view: RunView,
  { plan: { source }, place }: { plan: Pick<GatePlan["plan"], "source">; place: GatePlan["place"] },
  flags: GateReportFlags,
): Promise<void> {
  if (!(flags.report ?? flags.junit ?? flags.github ?? flags.comment)) return;
  const { env } = process;
  const datasetPath = source.path ?? source.name;
  const suitePath = place.suitePath ?? datasetPath;
  const workspace = Workspace.around(datasetPath);
  const checkout = new Workspace(env.GITHUB_WORKSPACE ?? workspace.root);
  const nameIn = (folder: Workspace, path: string): string =>
    folder.datasetName({ name: path, path: resolve(path) });
  const suite = nameIn(workspace, suitePath);
  const report = withoutToken(gate, tokenIn(env));
  const document = withoutToken(documentOfGate(gate, view, suite), tokenIn(env));

  // The runner reads commands from both streams.
  const log = flags.json ? process.stderr : process.stdout;
  async function attempt(what: string, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      const message = `${what} was not written. ${messageOf(error)}`;
      if (!flags.github) tell(message);
      else log.write(`${workflowCommand({ level: "warning", title: "JudgeLens", message })}\n`);
    }
  }

  const { report: markdown, junit } = flags;
  if (markdown !== undefined) {
    await attempt("The report", () => writeWhole(markdown, [toMarkdown(document)]));
  }
  if (junit !== undefined) {
    await attempt("The JUnit file", () => writeWhole(junit, [gateJunit(report, suite)]));
  }
  if (flags.github) {
    log.write(`${gateAnnotations(report, nameIn(checkout, datasetPath)).join("\n")}\n`);
    await attempt("The step summary", () => appendStepSummary(document, env));
  }
  if (flags.comment) {
    await attempt("The comment", async () => {
      const done = await commentOnPullRequest(nameIn(checkout, suitePath), document, env);
      tell(done ? `The pull request's comment was ${done}.` : "No pull request to comment on.");
    });
  }
}
