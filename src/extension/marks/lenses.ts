import * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import type { Datasets } from "../datasets/datasets";
import type { FollowedRow } from "../datasets/follow-rows";
import type { RowVerdict } from "../datasets/run-history";
import { markedLines } from "./marked-lines";
import { lensTitle, withIcon } from "./row-labels";

const JUDGING = { title: withIcon("loading~spin", "Judging…"), command: "" };
const NOT_JUDGED = { title: "Not judged", command: "" };

/**
 * The lenses above each row: its verdict, and Re-judge. Only the marked lines get them, so they are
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
      return commandsFor(dataset, row).map((command) => new vscode.CodeLens(range, command));
    });
  }
}

function commandsFor(dataset: Dataset, row: FollowedRow): vscode.Command[] {
  const verdict = dataset.history.verdictOf(row);
  const isJudging = dataset.rejudging.has(row.id) || dataset.pending.has(row.id);
  if (!verdict) return isJudging ? [JUDGING] : [NOT_JUDGED, judgeCommand("Judge", dataset, row)];

  const show = verdictCommand(dataset, verdict);
  if (isJudging) return [show, JUDGING];
  const wouldFailAgain =
    verdict.brief.status === "error" && !verdict.stale && dataset.index.isFaulty(row);
  return wouldFailAgain ? [show] : [show, judgeCommand("Re-judge", dataset, row)];
}

function verdictCommand(dataset: Dataset, verdict: RowVerdict): vscode.Command {
  const { view, brief } = verdict;
  return {
    title: lensTitle(verdict, view.header.settings),
    tooltip: "Show this row in the JudgeLens panel",
    command: "judgelens.showRow",
    arguments: [dataset.uri, view.header.runId, brief.id],
  };
}

function judgeCommand(title: string, dataset: Dataset, row: FollowedRow): vscode.Command {
  return {
    title,
    tooltip: "Ask the judge about this row alone",
    command: "judgelens.rejudge",
    arguments: [dataset.uri, { id: row.id, hash: row.hash }],
  };
}
