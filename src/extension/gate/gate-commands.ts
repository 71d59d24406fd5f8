import * as vscode from "vscode";
import { datasetOf } from "../commands";
import type { Dataset } from "../datasets/dataset";
import { isSameUri } from "../documents";
import { isSuiteName } from "../file-kinds";
import type { TreeNode } from "../history/run-nodes";
import { command } from "../messages";
import type { ResultsPanel } from "../panel/results-panel";
import type { Services } from "../services";
import { targetOf } from "../target";
import { registerCiSteps } from "./set-up-ci";

export function registerGate(
  { gates, datasets, suites }: Services,
  panel: ResultsPanel,
): vscode.Disposable {
  /** The side bar passes its node, and the other menus a URI. */
  async function datasetFor(clicked: vscode.Uri | TreeNode | undefined): Promise<Dataset> {
    const isNode = clicked !== undefined && "kind" in clicked && clicked.kind === "dataset";
    const file = isNode ? (clicked.suite ?? clicked.uri) : clicked;
    const uri = await targetOf(file, panel.shown?.dataset, suites);
    const dataset = datasets.get(await datasetOf(uri));
    await dataset.loaded;
    // The run in the panel may be of a suite that does not stand beside its dataset.
    if (file === undefined && isSameUri(panel.shown?.dataset, uri)) return dataset;
    await dataset.evaluateWith(isSuiteName(uri.path) ? uri : undefined);
    return dataset;
  }

  return vscode.Disposable.from(
    gates,
    registerCiSteps(),
    ...(["runGate", "setBaseline", "setUpCi"] as const).map((name) =>
      command(`judgelens.${name}`, async (clicked?: vscode.Uri | TreeNode) =>
        gates[name](await datasetFor(clicked)),
      ),
    ),
  );
}
