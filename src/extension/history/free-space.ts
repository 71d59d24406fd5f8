import { resolve } from "node:path";
import * as vscode from "vscode";
import type { Pruning } from "../../app";
import type { RunEntry } from "../../core/runs/history";
import { titleOfRun } from "../../core/runs/run-wording";
import { formatBytes, plural } from "../../core/runs/wording";
import { loadEngine } from "../load-engine";
import { confirm, showInfo } from "../messages";
import type { RunNode, StoreNode } from "./run-nodes";

type OnDeleted = (run: RunEntry) => void;

const CACHE_STAYS = "Cached replies stay, so judging the same rows again costs nothing.";

export async function deleteRuns(nodes: RunNode[], onDeleted: OnDeleted): Promise<void> {
  const [first, ...others] = nodes;
  if (!first) return;
  const dataset = vscode.workspace.asRelativePath(resolve(first.store.root, first.run.dataset));
  const what =
    others.length > 0
      ? plural(nodes.length, "run")
      : `the run "${titleOfRun(first.run)}" of ${dataset}`;
  const pinned = nodes.some(({ run }) => run.pinned) ? "This deletes a pinned run. " : "";
  await confirmDeleting(`Delete ${what}?`, forWhom(first.store) + pinned + CACHE_STAYS);
  const { RunCatalog } = await loadEngine();
  for (const { store, run } of nodes) onDeleted(await new RunCatalog(store).delete(run.runId));
}

export async function pruneStore({ store }: StoreNode, onDeleted: OnDeleted): Promise<void> {
  const { RunCatalog } = await loadEngine();
  const catalog = new RunCatalog(store);
  const choices = [
    { label: "Keep the last 10 runs of each suite, prompt and target", keep: 10 },
    { label: "Keep the last run of each", keep: 1 },
    { label: "Keep the last run of each, and empty the cache", keep: 1, cache: true },
  ];
  const choice = await vscode.window.showQuickPick(choices, {
    title: "Prune the store",
    placeHolder: "Pinned and named runs are always kept",
  });
  if (!choice) return;
  const plan = await catalog.planPrune(choice);
  if (plan.bytes === 0) return showInfo("There is nothing to prune.");

  await confirmDeleting(
    `Delete ${describePruning(plan)}, and free ${formatBytes(plan.bytes)}?`,
    forWhom(store) +
      (plan.cache && !store.database
        ? "Replies that were cached will have to be paid for again."
        : CACHE_STAYS),
  );
  const done = await catalog.prune(plan);
  done.runs.forEach(onDeleted);
  showInfo(`Deleted ${describePruning(done)}, which freed ${formatBytes(done.bytes)}.`);
}

function forWhom({ database }: StoreNode["store"]): string {
  return database ? "Runs are deleted for the whole team. " : "";
}

function describePruning({ runs, reports, cache }: Pruning): string {
  const parts = [
    runs.length > 0 && plural(runs.length, "run"),
    reports.length > 0 && plural(reports.length, "report"),
    cache && "the cache",
  ];
  return parts.filter(Boolean).join(" and ") || "nothing";
}

function confirmDeleting(question: string, detail: string): Promise<void> {
  return confirm(question, `${detail} This cannot be undone.`, "Delete");
}
