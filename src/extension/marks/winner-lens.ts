import type * as vscode from "vscode";
import type { RunView } from "../../app";
import type { Dataset } from "../datasets/dataset";
import { describeWinner } from "../run-labels";
import { isOffline, withIcon } from "./row-labels";

/** The lens that says which of the run's variants wins, if it has any. */
export function winnerLens(dataset: Dataset, view: RunView): vscode.Command[] {
  const model = dataset.running ? undefined : dataset.variants.known(view)?.model;
  if (!model) return [];
  const verdict = describeWinner(model, dataset.variants.isStale(view));
  const offline = isOffline(view.header.settings) ? " · offline heuristic" : "";
  return [
    {
      title: withIcon("split-horizontal", verdict + offline),
      tooltip: model.headline,
      command: "judgelens.showVariants",
      arguments: [dataset.uri, view.header.runId],
    },
  ];
}
