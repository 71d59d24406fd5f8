import { existsSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import * as vscode from "vscode";
import type { CiPlan, CiRequest } from "../../app";
import { INSTALL_HINT, parseInstallSource } from "../../core/ci/install-source";
import type { CiSystem } from "../../core/ci/pipeline";
import { messageOf, UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine, rootOf } from "../documents";
import { lastFault } from "../faults";
import type { Keys } from "../judging/keys";
import { requireTrust } from "../judging/prepare";
import { loadEngine } from "../load-engine";
import { confirm, showError, showInfo, showWarning } from "../messages";
import { putJudgeInSuite, requireSaved } from "./prepare-gate";

const STEPS_SCHEME = "judgelens-ci";

const SYSTEMS: (vscode.QuickPickItem & { system: CiSystem })[] = [
  { label: "GitHub Actions", system: "github" },
  { label: "GitLab CI", system: "gitlab" },
  { label: "Jenkins", system: "jenkins" },
];

/** Writes a pipeline that gates every suite of the dataset's repository. */
export async function setUpCi(
  dataset: Dataset,
  keys: Keys,
  setBaseline: () => Promise<void>,
): Promise<void> {
  requireTrust();
  await requireSaved(dataset, [], () => setUpCi(dataset, keys, setBaseline));
  const folder = rootOf(dataset.uri) ?? dirname(dataset.uri.fsPath);
  const system = await askSystem();
  const install = await askInstall(folder);
  await putJudgeInSuite(dataset, keys);
  const { planCi } = await loadEngine();
  const own = (await dataset.link.locate()).suiteUri ?? dataset.uri;
  // The repository is the dataset's, which the workspace folder may only hold.
  const request: CiRequest = { system, install, folder: dirname(own.fsPath) };

  async function finish(plan: CiPlan): Promise<void> {
    lastFault.clear();
    await write(plan);
    await offerBaseline(dataset, setBaseline);
  }
  const alone = await planCi({ ...request, files: [own.fsPath] });
  const whole = await planCi(request).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    showError(error.message, { [`Gate Only ${nameOf(own)}`]: () => finish(alone) });
  });
  // The search for suites passes over some folders, such as hidden ones.
  if (whole) await finish(whole.suites.includes(alone.suites[0] ?? "") ? whole : alone);
}

async function askSystem(): Promise<CiSystem> {
  const picked = await vscode.window.showQuickPick(SYSTEMS, {
    title: "Set up CI (1/2): the system",
    ignoreFocusOut: true,
  });
  if (!picked) throw new vscode.CancellationError();
  return picked.system;
}

/** A git URL, or the whole path of a packed file. */
async function askInstall(folder: string): Promise<string> {
  const pattern = new vscode.RelativePattern(folder, "**/judgelens*.tgz");
  const [packed] = await vscode.workspace.findFiles(pattern, "**/node_modules/**", 1);
  const sourceOf = (text: string): string => {
    const source = parseInstallSource(text.trim());
    if (!("packed" in source)) return text;
    const path = resolve(folder, source.packed);
    if (existsSync(path)) return path;
    throw new UserError(`There is no ${path}.`);
  };
  const text = await vscode.window.showInputBox({
    title: "Set up CI (2/2): where CI gets JudgeLens",
    prompt: INSTALL_HINT,
    value: packed && relative(folder, packed.fsPath),
    ignoreFocusOut: true,
    validateInput(typed) {
      try {
        return void sourceOf(typed);
      } catch (error) {
        return messageOf(error);
      }
    },
  });
  if (text === undefined) throw new vscode.CancellationError();
  return sourceOf(text);
}

async function write(plan: CiPlan): Promise<void> {
  if (plan.replaces) {
    const detail = "It differs from the new pipeline. Your changes to it will be lost.";
    await confirm(`Replace ${basename(plan.path)}?`, detail, "Replace");
  }
  await (await loadEngine()).writeCi(plan, plan.replaces);
  await revealLine(vscode.Uri.file(plan.path), 1, false);
  await showCiSteps(plan);
}

/** The gate fails against a baseline that another judge made. */
async function offerBaseline(dataset: Dataset, setBaseline: () => Promise<void>): Promise<void> {
  const { baselinePathFor, readBaseline, resolveJudges } = await loadEngine();
  const { suite, suiteUri } = await dataset.link.locate();
  const baseline = await readBaseline(baselinePathFor(dataset.uri.fsPath, suiteUri?.fsPath));
  if (baseline?.judging.judge === resolveJudges({ suite }).judge.model) return;
  const lack = baseline ? "a baseline by another judge" : "no baseline yet";
  showWarning(`${nameOf(dataset.uri)} has ${lack}.`, { "Set as Baseline": setBaseline });
}

/** For a dataset that has just got a baseline, where the pipeline came first. */
export async function requireBaselineInPipeline(dataset: Dataset): Promise<void> {
  const { requireBaselineInCi } = await loadEngine();
  const own = (await dataset.link.locate()).suiteUri ?? dataset.uri;
  for (const path of await requireBaselineInCi(dirname(own.fsPath), [
    own.fsPath,
    dataset.uri.fsPath,
  ])) {
    showInfo(
      `${basename(path)} now has --require-baseline for ${nameOf(own)}. Commit it with the baseline.`,
      {
        Open: () => revealLine(vscode.Uri.file(path), 1, false),
      },
    );
  }
}

/** What is left to do is too long for a notification, so it is a read-only text. */
async function showCiSteps({ path, suites, todo }: CiPlan): Promise<void> {
  const query = [
    "# Still to do",
    `${basename(path)} is written. It gates ${suites.join(", ")}.`,
    ...todo.map((step, index) => `${index + 1}. ${step}`),
  ].join("\n\n");
  // The editor wraps Markdown's long lines.
  const uri = vscode.Uri.from({ scheme: STEPS_SCHEME, path: "/Still to do.md", query });
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    preview: false,
  });
}

export function registerCiSteps(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(STEPS_SCHEME, {
    provideTextDocumentContent: ({ query }) => query,
  });
}
