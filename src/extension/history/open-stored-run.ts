import { resolve } from "node:path";
import * as vscode from "vscode";
import type { Workspace } from "../../app";
import { UserError } from "../../core/errors";
import type { RunFacts } from "../../core/runs/history";
import type { Datasets } from "../datasets/datasets";
import { loadEngine } from "../load-engine";
import type { ShownRun } from "../panel/shown-run";

/** A stored run with its dataset, whose file may be gone. A run that this window has open stays live. */
export async function openStoredRun(
  datasets: Datasets,
  store: Workspace,
  { runId, dataset: name }: Pick<RunFacts, "runId" | "dataset">,
): Promise<ShownRun> {
  const owner = datasets.all.find(({ history }) => history.isCurrent(runId));
  const dataset = owner ?? datasets.get(vscode.Uri.file(resolve(store.root, name)));
  await dataset.loaded;
  const view = dataset.history.byId(runId) ?? (await (await loadEngine()).openRun(store, runId));
  if (!view) throw new UserError(`The run ${runId} is no longer stored.`);
  if (!owner) dataset.addRun(view, store);
  return { view, dataset: dataset.uri };
}
