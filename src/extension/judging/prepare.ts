import * as vscode from "vscode";
import type { RunPlan } from "../../app/plan";
import type { Workspace } from "../../app/workspace";
import type { RowPlace } from "../../core/datasets/row";
import type { Model } from "../../core/models/model";
import { plural } from "../../core/runs/wording";
import type { Dataset } from "../datasets/dataset";
import { snapshotOf } from "../datasets/sources";
import { loadEngine } from "../load-engine";
import { showError } from "../messages";
import { confirmAboveCalls, rememberedJudge } from "../settings";
import { chooseJudge } from "./choose-judge";

// Each step throws a CancellationError when the user backs out, or has been told what to do.

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  showError("JudgeLens calls no judge in Restricted Mode. Trust this workspace to evaluate.", {
    "Manage Workspace Trust": () => vscode.commands.executeCommand("workbench.trust.manage"),
  });
  throw new vscode.CancellationError();
}

export async function planFor(
  dataset: Dataset,
  select: ((row: RowPlace) => boolean) | undefined,
): Promise<RunPlan> {
  // Taken before any question is asked, as the selected lines are lines of this text.
  const { source } = await snapshotOf(dataset.uri);
  const { suite } = await dataset.locate();
  const defaultJudge = rememberedJudge() ?? (suite?.judge ? undefined : await chooseJudge());
  if (!suite?.judge && !defaultJudge) throw new vscode.CancellationError();
  const { planRun } = await loadEngine();
  return planRun({ source, suite, defaultJudge, select });
}

export async function confirmCost(plan: RunPlan, models: Model[], store: Workspace): Promise<void> {
  const { estimateRun } = await loadEngine();
  const estimate = await estimateRun(plan, models, store);
  if (!estimate || estimate.calls <= confirmAboveCalls()) return;
  const { calls, model } = estimate;

  const answer = await vscode.window.showWarningMessage(
    `Make ${plural(calls, "call")} to ${model}?`,
    {
      modal: true,
      detail:
        `Judging ${plural(plan.rows.length, "row")} of ${plan.source.name} takes ` +
        `${plural(calls, "call")} beyond what is cached, and your provider may bill them. ` +
        "If you cancel part way, the finished rows are kept.",
    },
    "Evaluate",
  );
  if (answer === undefined) throw new vscode.CancellationError();
}
