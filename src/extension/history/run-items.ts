import { existsSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { RunEntry } from "../../core/runs/history";
import { caveatsOf, formatStart, titleOfRun } from "../../core/runs/run-wording";
import { formatBytes, plural } from "../../core/runs/wording";
import { folderOf, nameOf } from "../documents";
import type { DatasetNode, RunNode, StoreNode, TreeNode } from "./run-nodes";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

export function itemOf(node: TreeNode): vscode.TreeItem {
  switch (node.kind) {
    case "dataset":
      return datasetItem(node);
    case "run":
      return runItem(node);
    case "store":
      return storeItem(node);
    case "experiment":
      return {
        id: node.id,
        label: node.name,
        description: plural(node.runs.length, "run"),
        iconPath: new vscode.ThemeIcon("beaker"),
        collapsibleState: Expanded,
      };
    case "older":
      return {
        id: node.id,
        label: plural(node.runs.length, "older run"),
        iconPath: new vscode.ThemeIcon("history"),
        collapsibleState: Collapsed,
      };
  }
}

function datasetItem({ id, uri, suite, runs }: DatasetNode): vscode.TreeItem {
  const judged = runs.length > 0;
  const file = suite ?? uri;
  // The runs of an untitled or deleted file stay, but there is nothing to open or evaluate.
  const isOnDisk = existsSync(file.fsPath);
  const place = isOnDisk ? folderOf(file) : "not on disk";
  const count = judged ? plural(runs.length, "run") : "not judged yet";
  const paths = [suite ?? [], uri].flat().map((one) => vscode.workspace.asRelativePath(one));
  return {
    // The editor keeps the folding of an id, and a first run should unfold its dataset.
    id: `${judged}:${id}`,
    label: nameOf(file),
    description: place === undefined ? count : `${place} · ${count}`,
    tooltip: paths.join("\n"),
    iconPath: new vscode.ThemeIcon(suite ? "law" : "table"),
    collapsibleState: judged ? Expanded : None,
    contextValue: isOnDisk ? "dataset" : undefined,
  };
}

function runItem(node: RunNode): vscode.TreeItem {
  const { run, store, mean, madeBy } = node;
  // Variants start together, so their time would not tell them apart.
  const variant = (run.variant ?? madeBy)?.replace(/(^|\s)[a-z-]+:/g, "$1");
  const label = run.name ?? variant ?? titleOfRun(run);
  const apart = variant && (run.name === undefined ? formatStart(run.startedAt) : variant);
  const facts = [mean, apart, run.pinned && "pinned", ...caveatsOf(run)];
  const abilities = [
    run.pinned ? "pinned" : run.state === "complete" && "pinnable",
    run.promptPath !== undefined && "prompt",
  ];
  return {
    id: `${store.store}:${run.runId}`,
    label,
    description: facts.filter(Boolean).join(" · "),
    tooltip: describeRun(run),
    iconPath: new vscode.ThemeIcon(iconOf(run)),
    contextValue: ["run", ...abilities].filter(Boolean).join(" "),
    command: { command: "judgelens.runs.open", title: "Open Run", arguments: [node] },
  };
}

function iconOf({ state, pinned, errors }: RunEntry): string {
  if (pinned) return "pinned";
  if (state === "running") return "loading~spin";
  if (state === "stopped" || errors > 0) return "warning";
  return state === "complete" ? "circle-filled" : "circle-outline";
}

function describeRun(run: RunEntry): string {
  const facts = {
    Run: run.runId,
    Started: formatStart(run.startedAt),
    Prompt: run.promptPath,
    Target: run.target,
    Judge: `${run.judge}, ${run.mode}`,
    Commit: run.commit?.slice(0, 10),
    Size: formatBytes(run.bytes),
  };
  return Object.entries(facts)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`))
    .join("\n");
}

function storeItem({ store, size }: StoreNode): vscode.TreeItem {
  const folder = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath);
  const isOnlyFolder = folder?.length === 1 && folder[0] === store.root;
  return {
    id: store.store,
    label: isOnlyFolder ? "Store" : `Store of ${basename(store.root)}`,
    description: formatBytes(size.total) + (store.database ? " · shared" : ""),
    tooltip: `${store.place}\nRuns: ${formatBytes(size.runs)}\nCache: ${formatBytes(size.cache)}`,
    iconPath: new vscode.ThemeIcon("database"),
    contextValue: "store",
  };
}
