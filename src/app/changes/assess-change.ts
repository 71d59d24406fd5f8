import { resolve } from "node:path";
import { type Standing, standingOf } from "../../core/compare/standing";
import type { NextStep } from "../../core/compare/wording";
import { compareRuns } from "../history/compare-runs";
import { isSameText, textInHead } from "../prompts/git-head";
import type { RunView } from "../run/run-view";
import type { Workspace } from "../workspace/workspace";
import { chooseBase } from "./choose-base";

interface ChangeAssessment {
  /** These two are absent for a run that has nothing to be compared with. */
  base?: RunView;
  standing?: Standing;
  step?: NextStep;
}

/** How a run that has ended stands against its base. It calls no model. */
export async function assessChange(
  workspace: Workspace,
  view: RunView,
  { mayRunGit }: { mayRunGit: boolean },
): Promise<ChangeAssessment> {
  const finish = view.overview().state === "partial" ? "finish" : undefined;
  const base = await chooseBase(workspace, view.header);
  if (base) {
    const comparison = compareRuns(base.view, view);
    const step = comparison.doubt === "judged-differently" ? "judge-base" : finish;
    return { base: base.view, standing: standingOf(comparison, base.kind), step };
  }
  const prompt = mayRunGit ? view.header.subject?.prompt : undefined;
  const edited =
    prompt &&
    prompt.part === undefined &&
    (await differsFromHead(resolve(workspace.root, prompt.path), prompt.text));
  return { step: edited ? "judge-head" : finish };
}

export async function differsFromHead(path: string, text: string): Promise<boolean> {
  const committed = await textInHead(path);
  return committed !== undefined && !isSameText(committed, text);
}
