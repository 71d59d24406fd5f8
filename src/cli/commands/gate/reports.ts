import { resolve } from "node:path";
import {
  appendStepSummary,
  commentOnPullRequest,
  documentOfGate,
  type GatesShown,
  isHtmlFile,
  loadHtmlReport,
  locate,
  type Located,
  prepareReportFile,
  type RunView,
  tokenIn,
  withoutToken,
  Workspace,
  writeWhole,
} from "../../../app";
import { messageOf, UserError } from "../../../core/errors";
import type { GateReport } from "../../../core/gate/report";
import { entryName, type GatesReport } from "../../../core/gate/several";
import { hidePasswords } from "../../../core/passwords";
import { gateAnnotations, workflowCommand } from "../../../core/reports/annotations";
import { title } from "../../../core/reports/document";
import { type GateForms, undecidedGate } from "../../../core/reports/gate-document";
import { gatesForms } from "../../../core/reports/gates-forms";
import { gateJunit } from "../../../core/reports/junit";
import { toMarkdown } from "../../../core/reports/markdown";
import { tell } from "../../output/terminal";

export interface GateReportFlags {
  report?: string[];
  junit?: string;
  github?: boolean;
  comment?: boolean;
  json?: boolean;
}

export type GatedFiles = Pick<Located, "datasetPath" | "suitePath">;

interface Names {
  /** The suite, or else the dataset, as journals would name it. */
  suite: string;
  /** These two are from the root of the job's checkout. */
  commentKey: string;
  dataset: string;
}

export function wantsReports({ report, junit, github, comment }: GateReportFlags): boolean {
  return Boolean(report ?? junit ?? github ?? comment);
}

/** A gate's run may hold a targeted sample, so `--export FILE.html` gives the gate's own report. */
export function withExportAsReport<Flags extends GateReportFlags & { export?: string }>(
  flags: Flags,
): Flags {
  const { export: file, report = [] } = flags;
  if (file === undefined || !isHtmlFile(file)) return flags;
  return { ...flags, export: undefined, report: [...report, file] };
}

/** Before any call is paid for. */
export function prepareGateReports({ report, junit }: GateReportFlags): void {
  for (const file of report ?? []) prepareReportFile(file, ".md", ".html");
  if (junit !== undefined) prepareReportFile(junit, ".xml");
}

export function withoutJobToken<Data extends object>(data: Data): Data {
  return withoutToken(data, tokenIn(process.env));
}

/** `report` has been through `withoutJobToken`. */
export async function publishGate(
  report: GateReport,
  view: RunView,
  files: GatedFiles,
  flags: GateReportFlags,
): Promise<void> {
  if (!wantsReports(flags)) return;
  const { suite, commentKey, dataset } = namesOf(files);
  const forms = {
    document: withoutJobToken(documentOfGate(report, view, suite)),
    junit: gateJunit(report, suite),
    annotations: gateAnnotations(report, dataset),
  };
  await publish(forms, commentKey, flags, { passed: report.passed, gates: [{ report, view }] });
}

/** `report` has been through `withoutJobToken`. `runs` has an item for each of its gates. */
export async function publishGates(
  report: GatesReport,
  runs: ({ view: RunView; files: GatedFiles } | undefined)[],
  paths: string[],
  flags: GateReportFlags,
): Promise<void> {
  if (!wantsReports(flags)) return;
  const details = report.gates.map((entry, index) => {
    const run = runs[index];
    if (!run || !entry.report) return undefined;
    const document = withoutJobToken(documentOfGate(entry.report, run.view, entry.suite));
    const titled = [...title(entryName(entry)), ...document.slice(1)];
    return { document: titled, dataset: namesOf(run.files).dataset };
  });
  const gates = report.gates.flatMap((entry, index) => {
    const view = runs[index]?.view;
    return view && entry.report ? { report: entry.report, view, name: entryName(entry) } : [];
  });
  const { commentKey } = await namesOfPaths(paths);
  await publish(gatesForms(report, details), commentKey, flags, { passed: report.passed, gates });
}

/** Replaces the last reports, if `error` kept the gate of `paths` from a result. */
export async function publishUndecided(
  error: unknown,
  paths: string[],
  flags: GateReportFlags,
): Promise<void> {
  if (!(error instanceof UserError) || !wantsReports(flags)) return;
  const { suite, commentKey } = await namesOfPaths(paths);
  const { why } = withoutJobToken({ why: hidePasswords(error.message) });
  await publish(undecidedGate(why, suite), commentKey, flags, { passed: false, gates: [] });
}

/** They depend on the command's arguments alone, so its comment stays as suites and variants are added. */
async function namesOfPaths(paths: string[]): Promise<Pick<Names, "suite" | "commentKey">> {
  if (paths.length === 0) return { suite: "every suite", commentKey: "." };
  const names: Names[] = [];
  for (const path of paths) {
    names.push(
      namesOf(await locate(path).catch(() => ({ datasetPath: path, suitePath: undefined }))),
    );
  }
  return {
    suite: names.map(({ suite }) => suite).join(", "),
    commentKey: names
      .map(({ commentKey }) => commentKey)
      .sort()
      .join("\n"),
  };
}

function namesOf({ datasetPath, suitePath = datasetPath }: GatedFiles): Names {
  const workspace = Workspace.around(datasetPath);
  const checkout = new Workspace(process.env.GITHUB_WORKSPACE ?? workspace.root);
  const nameIn = (folder: Workspace, path: string): string =>
    folder.datasetName({ name: path, path: resolve(path) });
  return {
    suite: nameIn(workspace, suitePath),
    commentKey: nameIn(checkout, suitePath),
    dataset: nameIn(checkout, datasetPath),
  };
}

/** Whatever goes wrong here is a warning: the gate's result stands. */
async function publish(
  forms: GateForms,
  commentKey: string,
  flags: GateReportFlags,
  result: GatesShown,
): Promise<void> {
  const { env } = process;
  const { document } = forms;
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

  async function html(): Promise<string[]> {
    const { htmlOf, pageOfGates } = await loadHtmlReport();
    return htmlOf(withoutJobToken(await pageOfGates(document, result)));
  }

  const { report = [], junit } = flags;
  for (const file of report) {
    await attempt("The report", async () =>
      writeWhole(file, isHtmlFile(file) ? await html() : [toMarkdown(document)]),
    );
  }
  if (junit !== undefined) await attempt("The JUnit file", () => writeWhole(junit, [forms.junit]));
  if (flags.github) {
    log.write(`${forms.annotations.join("\n")}\n`);
    await attempt("The step summary", () => appendStepSummary(document, env));
  }
  if (flags.comment) {
    await attempt("The comment", async () => {
      const done = await commentOnPullRequest(commentKey, document, env);
      tell(done ? `The pull request's comment was ${done}.` : "No pull request to comment on.");
    });
  }
}
