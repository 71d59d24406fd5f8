import * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import type { Datasets } from "../datasets/datasets";
import type { FollowedRow } from "../datasets/follow-rows";
import { markedLines } from "./marked-lines";
import { lensTitle } from "./row-labels";

class RowLens extends vscode.CodeLens {
  constructor(
    row: FollowedRow,
    readonly describe: () => vscode.Command,
  ) {
    super(new vscode.Range(row.line - 1, 0, row.line - 1, 0));
  }
}

/** Two lenses above each row: its verdict, and Re-judge. */
export class Lenses implements vscode.CodeLensProvider<RowLens> {
  constructor(
    private readonly datasets: Datasets,
    readonly onDidChangeCodeLenses: vscode.Event<void>,
  ) {}

  async provideCodeLenses(document: vscode.TextDocument): Promise<RowLens[]> {
    const dataset = this.datasets.of(document);
    if (!dataset || !(await dataset.ready())) return [];
    return dataset.index
      .within(markedLines(document))
      .flatMap((row) => [
        new RowLens(row, () => verdictCommand(dataset, row)),
        new RowLens(row, () => judgeCommand(dataset, row)),
      ]);
  }

  resolveCodeLens(lens: RowLens): RowLens {
    lens.command = lens.describe();
    return lens;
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
  if (dataset.rejudging.has(row.id)) return { title: "$(loading~spin) Judging…", command: "" };
  return {
    title: dataset.history.verdictOf(row) ? "Re-judge" : "Judge",
    tooltip: "Ask the judge about this row alone",
    command: "judgelens.rejudge",
    arguments: [dataset.uri, { id: row.id, hash: row.hash }],
  };
}
