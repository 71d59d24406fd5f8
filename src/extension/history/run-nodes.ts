import { resolve } from "node:path";
import * as vscode from "vscode";
import type { StoreSize, Workspace } from "../../app";
import { type RunEntry, stemOf } from "../../core/runs/history";

export interface RunNode {
  kind: "run";
  store: Workspace;
  run: RunEntry;
  /** Its mean score, as it is shown. */
  mean: string;
  /** Its prompt or its target, where the dataset's runs have several. */
  madeBy?: string;
}

export interface ExperimentNode {
  kind: "experiment";
  id: string;
  name: string;
  runs: RunNode[];
}

export interface DatasetNode {
  kind: "dataset";
  id: string;
  uri: vscode.Uri;
  suite?: vscode.Uri;
  /** Newest first. */
  runs: RunNode[];
}

export interface StoreNode {
  kind: "store";
  store: Workspace;
  size: StoreSize;
}

/** Holds the runs that would make a list too long to scan. */
export interface OlderNode {
  kind: "older";
  id: string;
  runs: RunNode[];
}

export type TreeNode = DatasetNode | ExperimentNode | OlderNode | RunNode | StoreNode;

export interface SuiteFile {
  suite: vscode.Uri;
  dataset: vscode.Uri;
}

const RUNS_AT_FIRST = 15;

/** The datasets with runs, the last judged first, and then the suites that have none. */
export function datasetNodes(runs: RunNode[], suites: SuiteFile[]): DatasetNode[] {
  const nodes = new Map<string, DatasetNode>();
  function nodeAt(uri: vscode.Uri): DatasetNode {
    const id = uri.toString();
    const node = nodes.get(id) ?? { kind: "dataset", id, uri, runs: [] };
    nodes.set(id, node);
    return node;
  }
  for (const node of runs.toSorted((one, other) => other.run.runId.localeCompare(one.run.runId))) {
    nodeAt(vscode.Uri.file(resolve(node.store.root, node.run.dataset))).runs.push(node);
  }
  for (const { suite, dataset } of suites) nodeAt(dataset).suite ??= suite;
  return Array.from(nodes.values(), (node) => ({ ...node, runs: toldApart(node.runs) }));
}

function toldApart(runs: RunNode[]): RunNode[] {
  const varies = (key: "promptPath" | "target"): boolean =>
    new Set(runs.map(({ run }) => run[key])).size > 1;
  const [byPrompt, byTarget] = [varies("promptPath"), varies("target")];
  return runs.map((node) => {
    const { promptPath, target } = node.run;
    const parts = [byPrompt && promptPath?.split("/").at(-1), byTarget && target];
    return { ...node, madeBy: parts.filter(Boolean).join(" with ") || undefined };
  });
}

export function childrenOf(node: TreeNode): TreeNode[] {
  switch (node.kind) {
    case "dataset":
      return byExperiment(node);
    case "experiment":
      return newestOf(node);
    case "older":
      return node.runs;
    default:
      return [];
  }
}

function byExperiment(dataset: DatasetNode): TreeNode[] {
  const { id, uri, suite, runs } = dataset;
  const names = [...new Set(runs.map(({ run }) => run.experiment))];
  // An experiment that nobody named would only repeat the name of the dataset or its suite.
  const unnamed = [uri, suite ?? uri].map(({ path }) => stemOf(path));
  if (names.every((name) => unnamed.includes(name))) return newestOf(dataset);
  return names.map((name) => ({
    kind: "experiment",
    id: `${id}#${name}`,
    name,
    runs: runs.filter(({ run }) => run.experiment === name),
  }));
}

function newestOf({ id, runs }: DatasetNode | ExperimentNode): TreeNode[] {
  const isOlder = ({ run }: RunNode, position: number): boolean =>
    position >= RUNS_AT_FIRST && !run.pinned && run.name === undefined;
  const older = runs.filter(isOlder);
  if (older.length === 0) return runs;
  const listed = runs.filter((node, position) => !isOlder(node, position));
  return [...listed, { kind: "older", id: `older:${id}`, runs: older }];
}
