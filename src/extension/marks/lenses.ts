import * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import type { Datasets } from "../datasets/datasets";
import type { FollowedRow } from "../datasets/follow-rows";
import { markedLines } from "./marked-lines";
import { lensTitle, withIcon } from "./row-labels";

/**
 * Two lenses above each row: its verdict, and Re-judge. Only the marked lines get them, so they are
 * few enough to be filled in at once. Resolving them later would lose clicks: a refresh that lands
 * during the round trip makes the editor discard the commands that it is about to show.
 */
export class Lenses implements vscode.CodeLensProvider {
  constructor(
    private readonly datasets: Datasets,
    readonly onDidChangeCodeLenses: vscode.Event<void>,
  ) {}

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const dataset = this.datasets.of(document);
    if (!dataset || !(await dataset.ready())) return [];
    return dataset.index.within(markedLines(document)).flatMap((row) => {
      const range = new vscode.Range(row.line - 1, 0, row.line - 1, 0);
      return [
        new vscode.CodeLens(range, verdictCommand(dataset, row)),
        new vscode.CodeLens(range, judgeCommand(dataset, row)),
      ];
    });
  }
}

function verdictCommand(dataset: Dataset, row: FollowedRow): vscode.Command {
  const verdict = dataset.history.verdictOf(row);
  if (!verdict) return { title: "Not judged", command: "" };
  const { view, brief, stale } = verdict;
  return {
    title: lensTitle(brief, stale, view.header.settings),
    tooltip: "Show this row in the JudgeLens panel",
    command: "judgelens.showRow",
    arguments: [dataset.uri, view.header.runId, brief.id],
  };
}

function judgeCommand(dataset: Dataset, row: FollowedRow): vscode.Command {
  if (dataset.rejudging.has(row.id))
    return { title: withIcon("loading~spin", "Judging…"), command: "" };
  return {
    title: dataset.history.verdictOf(row) ? "Re-judge" : "Judge",
    tooltip: "Ask the judge about this row alone",
    command: "judgelens.rejudge",
    arguments: [dataset.uri, { id: row.id, hash: row.hash }],
  };
}
