import * as vscode from "vscode";
import type { RunPlan } from "../../app/plan";
import type { ReadText } from "../../app/suite-files";
import type { Variant } from "../../app/variants";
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

/** One for each of the suite's variants. `readText` reads its prompts. */
export async function plansFor(
  dataset: Dataset,
  keys: Keys,
  { select, readText }: { select?: (row: RowPlace) => boolean; readText?: ReadText },
): Promise<RunPlan[]> {
  // Taken before any question is asked, as the selected lines are lines of this text.
  const { source } = await snapshotOf(dataset.uri);
  const { suite, suiteUri } = await dataset.link.locate();
  const defaultJudge = await defaultJudgeFor(suite, keys);
  const { checkSpending, planRuns } = await loadEngine();
  const request = { source, suite, defaultJudge, select, user: checkSpending(spendingSettings()) };
  const root = vscode.workspace.getWorkspaceFolder(suiteUri ?? dataset.uri)?.uri.fsPath;
  return planAsking(dataset, (answers) => {
    const overrides = { fields: { ...answers, ...suite?.fields } };
    return planRuns({ ...request, overrides }, { suitePath: suiteUri?.fsPath, root, readText });
  });
}

export async function confirmCost(variants: Variant[], store: Workspace): Promise<void> {
  const { describeEstimate, estimateVariants } = await loadEngine();
  const estimate = await estimateVariants(variants, store);
  const plan = variants.at(-1)?.plan;
  if (!estimate || !plan || estimate.calls <= confirmAboveCalls()) return;
  const { calls, model } = estimate;
  const versions = variants.length > 1 ? ` in ${variants.length} versions` : "";

  const answer = await vscode.window.showWarningMessage(
    `Make ${plural(calls, "call")} to ${model}?`,
    {
      modal: true,
      detail:
        `Judging ${plural(plan.rows.length, "row")} of ${plan.source.name}${versions} takes ` +
        `${describeEstimate(estimate)}. Cached replies are not counted. ` +
        "If you cancel part way, the finished rows are kept.",
    },
    "Evaluate",
  );
  if (answer === undefined) throw new vscode.CancellationError();
}
