import { basename } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import type { ShownOutcome } from "../../protocol/improve";
import { locateFiles, readAsEdited } from "../datasets/locate-files";
import { isSameUri } from "../documents";
import { isSameText } from "../proposals/apply-edit";
import type { Services } from "../services";
import { basisOf } from "../teaching/findings";
import type { Grounds, ImprovementBasis, KeptImprovement } from "./kept-improvements";
import type { SuiteFiles } from "../prompts/prompt-suites";

/** How a search's result stands to the files as they are now. */
export type Standing = Pick<ShownOutcome, "edit" | "stale">;

/** The suite that was asked for, or after its rename the prompt's only one. */
export async function findSuite(
  prompt: vscode.Uri,
  asked: vscode.Uri | undefined,
  { suites }: Services,
): Promise<SuiteFiles | undefined> {
  const all = await suites.judging(prompt);
  return all.find(({ suiteUri }) => isSameUri(asked, suiteUri)) ?? (all[1] ? undefined : all[0]);
}

export async function basisNow(
  { suiteUri, dataset: uri }: SuiteFiles,
  { datasets }: Services,
): Promise<ImprovementBasis> {
  const { suite } = await locateFiles(suiteUri);
  const dataset = datasets.get(uri);
  await dataset.reread();
  // A rename rewrites the suite's paths, and a budget changes no score.
  const measured = { ...suite, prompt: undefined, dataset: undefined, budget: undefined };
  const { judge, rows } = basisOf(
    uri,
    { suite: measured, isBroken: false },
    dataset.index.fingerprint,
  );
  return { suite: judge, rows };
}

export async function digestsOf(paths: string[]): Promise<Record<string, string>> {
  const digests: Record<string, string> = {};
  for (const path of paths) digests[path] = digest((await readAsEdited(path)) ?? "");
  return digests;
}

export async function standingOf(
  prompt: vscode.Uri,
  kept: KeptImprovement | undefined,
  services: Services,
): Promise<Standing> {
  if (!kept) return { edit: "none" };
  const { original, prompt: edited } = kept.report;
  const text = await readAsEdited(prompt.fsPath);
  const isAccepted = edited !== null && isSameText(text, edited);
  const waiting = edited === null ? "none" : "open";
  const edit = isAccepted ? "accepted" : waiting;
  if (!isAccepted && !isSameText(text, original.text))
    return { edit, stale: "The prompt has changed since." };
  return { edit, stale: await whatChanged(prompt, kept, services) };
}

export async function whatChanged(
  prompt: vscode.Uri,
  { suite, basis, includes }: Grounds,
  services: Services,
): Promise<string | undefined> {
  const files = await findSuite(prompt, vscode.Uri.parse(suite), services);
  if (!files) return "Its suite no longer names this prompt.";
  const digests = await digestsOf(Object.keys(includes));
  const edited = Object.keys(includes).find((path) => digests[path] !== includes[path]);
  if (edited !== undefined) return `${basename(edited)} has changed since.`;
  try {
    const now = await basisNow(files, services);
    if (now.suite !== basis.suite) return "The judge or the suite has changed since.";
    return now.rows === basis.rows ? undefined : "The rows have changed since.";
  } catch (error) {
    if (error instanceof UserError) return "The suite or its dataset can no longer be read.";
    throw error;
  }
}
