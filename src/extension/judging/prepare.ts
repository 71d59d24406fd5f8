import * as vscode from "vscode";
import type { RunPlan, RunRequest } from "../../app/plan/plan";
import type { ReadText } from "../../app/plan/suite-files";
import type { SuitePlace } from "../../app/plan/variants";
import type { Estimate } from "../../app/run/estimate";
import type { ConnectedRun } from "../../app/variants";
import type { Workspace } from "../../app/workspace/workspace";
import type { RowPlace } from "../../core/datasets/row";
import type { ModelSpec } from "../../core/models/model";
import { plural } from "../../core/runs/wording";
import { needsNoJudge } from "../../core/suite/resolve-judges";
import type { Suite } from "../../core/suite/schema";
import type { Dataset } from "../datasets/dataset";
import { snapshotOf } from "../datasets/snapshot";
import { rootOf } from "../documents";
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

interface Reading {
  select?: (row: RowPlace) => boolean;
  /** Reads the suite's prompts. */
  readText?: ReadText;
}

/** One for each of the suite's variants. */
export async function plansFor(dataset: Dataset, keys: Keys, reading: Reading): Promise<RunPlan[]> {
  return planWith(dataset, keys, reading, (request, place) =>
    loadEngine().then(({ planRuns }) => planRuns(request, place)),
  );
}

/** Gathers what any plan starts from, and asks for what is lacking. */
export async function planWith<Plan>(
  dataset: Dataset,
  keys: Keys,
  { select, readText }: Reading,
  plan: (request: RunRequest, place: SuitePlace) => Promise<Plan>,
): Promise<Plan> {
  // Taken before any question is asked, as the selected lines are lines of this text.
  const snapshot = await snapshotOf(dataset.uri);
  const source = { ...snapshot.source, kept: dataset.index.keptFor(snapshot) };
  const { suite, suiteUri } = await dataset.link.locate();
  const defaultJudge = await defaultJudgeFor(suite, keys);
  const { checkSpending } = await loadEngine();
  const request = { source, suite, defaultJudge, select, user: checkSpending(spendingSettings()) };
  const root = rootOf(suiteUri ?? dataset.uri);
  return planAsking(dataset, (answers) => {
    const overrides = { fields: { ...answers, ...suite?.fields } };
    return plan({ ...request, overrides }, { suitePath: suiteUri?.fsPath, root, readText });
  });
}

export async function confirmCost(variants: ConnectedRun[], store: Workspace): Promise<void> {
  const estimate = await (await loadEngine()).estimateVariants(variants, store);
  const plan = variants.at(-1)?.plan;
  if (!plan) return;
  const versions = variants.length > 1 ? ` in ${variants.length} versions` : "";
  const work = `Judging ${plural(plan.rows.length, "row")} of ${plan.source.name}${versions} takes`;
  await confirmEstimate(estimate, work, "Evaluate");
}

/** `work` begins the sentence that the estimate ends. */
export async function confirmEstimate(
  estimate: Estimate | undefined,
  work: string,
  button: string,
): Promise<void> {
  if (!estimate || estimate.calls <= confirmAboveCalls()) return;
  const { describeEstimate } = await loadEngine();
  const answer = await vscode.window.showWarningMessage(
    `Make ${plural(estimate.calls, "call")} to ${estimate.model}?`,
    {
      modal: true,
      detail:
        `${work} ${describeEstimate(estimate)}. Cached replies are not counted. ` +
        "If you cancel part way, the finished rows are kept.",
    },
    button,
  );
  if (answer === undefined) throw new vscode.CancellationError();
}
