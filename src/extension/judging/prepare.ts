import * as vscode from "vscode";
import type { RunModels } from "../../app/connect-run";
import type { RunPlan } from "../../app/plan";
import type { Workspace } from "../../app/workspace";
import type { RowPlace } from "../../core/datasets/row";
import type { ModelSpec } from "../../core/models/model";
import { plural } from "../../core/runs/wording";
import { needsNoJudge } from "../../core/suite/resolve-judges";
import type { Suite } from "../../core/suite/schema";
import type { Dataset } from "../datasets/dataset";
import { snapshotOf } from "../datasets/snapshot";
import { loadEngine } from "../load-engine";
import { showError } from "../messages";
import { confirmAboveCalls, rememberedJudge, spendingSettings } from "../settings";
import { chooseJudge } from "./choose-judge";
import type { Keys } from "./keys";
import { planAsking } from "./settle-fields";

// Each step throws a CancellationError when the user backs out, or has been told what to do.

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  showError("JudgeLens calls no judge in Restricted Mode. Trust this workspace first.", {
    "Manage Workspace Trust": () => vscode.commands.executeCommand("workbench.trust.manage"),
  });
  throw new vscode.CancellationError();
}

/** The user's own judge, asked for if neither the settings nor the suite name one. */
export async function defaultJudgeFor(
  suite: Suite | undefined,
  keys: Keys,
): Promise<ModelSpec | undefined> {
  if (suite?.judge !== undefined || needsNoJudge(suite)) return rememberedJudge();
  const judge = rememberedJudge() ?? (await chooseJudge(keys));
  if (!judge) throw new vscode.CancellationError();
  return judge;
}

export async function planFor(
  dataset: Dataset,
  keys: Keys,
  select: ((row: RowPlace) => boolean) | undefined,
): Promise<RunPlan> {
  // Taken before any question is asked, as the selected lines are lines of this text.
  const { source } = await snapshotOf(dataset.uri);
  const { suite, suiteUri } = await dataset.link.locate();
  const defaultJudge = await defaultJudgeFor(suite, keys);
  const { checkSpending, planRuns } = await loadEngine();
  const request = { source, suite, defaultJudge, select, user: checkSpending(spendingSettings()) };
  return planAsking(dataset, async (answers) => {
    const overrides = { fields: { ...answers, ...suite?.fields } };
    const [plan] = await planRuns(
      { ...request, overrides },
      {
        suitePath: suiteUri?.fsPath,
        root: vscode.workspace.getWorkspaceFolder(suiteUri ?? dataset.uri)?.uri.fsPath,
      },
    );
    return plan;
  });
}

export async function confirmCost(
  plan: RunPlan,
  models: RunModels,
  store: Workspace,
): Promise<void> {
  const { describeEstimate, estimateRun } = await loadEngine();
  const estimate = await estimateRun(plan, models, store);
  if (!estimate || estimate.calls <= confirmAboveCalls()) return;
  const { calls, model } = estimate;

  const answer = await vscode.window.showWarningMessage(
    `Make ${plural(calls, "call")} to ${model}?`,
    {
      modal: true,
      detail:
        `Judging ${plural(plan.rows.length, "row")} of ${plan.source.name} takes ` +
        `${describeEstimate(estimate)}. Cached replies are not counted. ` +
        "If you cancel part way, the finished rows are kept.",
    },
    "Evaluate",
  );
  if (answer === undefined) throw new vscode.CancellationError();
}
