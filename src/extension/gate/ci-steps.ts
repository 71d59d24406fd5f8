// What is left to do after Set up CI. It is too long for a notification, so it is a read-only text.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { CiPlan } from "../../app";
import { type ModelSpec, OFFLINE } from "../../core/models/model";
import { needsNoJudge } from "../../core/suite/resolve-judges";
import type { Suite } from "../../core/suite/schema";
import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine } from "../documents";
import { chooseCiJudge } from "../judging/choose-judge";
import type { Keys } from "../judging/keys";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import { rememberedJudge } from "../settings";
import { rewriteSuite, writeOwnSuite } from "../suites/create-suite";

const SCHEME = "judgelens-ci";

export function registerCiSteps(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => query,
  });
}

export async function showCiSteps({ path, suites, todo }: CiPlan): Promise<void> {
  const query = [
    "# Still to do",
    `${basename(path)} is written. It gates ${suites.join(", ")}.`,
    ...todo.map((step, index) => `${index + 1}. ${step}`),
  ].join("\n\n");
  // The editor wraps Markdown's long lines.
  const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Still to do.md", query });
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    preview: false,
  });
}

/** CI knows no setting of the editor, so the suite must name a judge, and one that CI can call. */
export async function putJudgeInSuite(dataset: Dataset, keys: Keys): Promise<void> {
  const { resolveJudges, withJudge } = await loadEngine();
  const { suite, suiteUri } = await dataset.link.locate();
  const isNamed = suite?.judge !== undefined;
  if (!isNamed && needsNoJudge(suite)) return;

  const own = rememberedJudge();
  const current = resolveJudges({ suite, defaultJudge: own }).judge;
  const fits = suitsCi(current) || (isNamed && current.model === OFFLINE);
  if (fits && isNamed && (current.baseUrl === undefined || hasAddress(suite))) return;

  const why = current.model.startsWith("vscode:")
    ? `${current.model} exists only in the editor.`
    : "The suite names none.";
  const judge = fits
    ? current
    : await chooseCiJudge(keys, why, own && suitsCi(own) ? own : undefined);
  if (!judge) throw new vscode.CancellationError();

  const written = suiteUri ?? (await writeOwnSuite(dataset, judge));
  if (suiteUri) {
    await rewriteSuite(suiteUri, (text) => withJudge(text, judge));
    await dataset.lookForSuite();
  }
  showInfo(`${nameOf(written)} now names ${judge.model} as the judge, for CI too. Commit it.`, {
    Open: () => revealLine(written, 1, false),
  });
}

/** The heuristic must be chosen for a gate on purpose, and not be left over from a first try. */
function suitsCi({ model }: ModelSpec): boolean {
  return !model.startsWith("vscode:") && model !== OFFLINE;
}

function hasAddress({ judge, baseUrl }: Suite): boolean {
  return (baseUrl ?? (typeof judge === "object" ? judge.baseUrl : undefined)) !== undefined;
}
