import * as vscode from "vscode";
import { plural } from "../../core/runs/wording";
import type { Dataset } from "../datasets/dataset";
import type { Datasets } from "../datasets/datasets";
import type { FollowedRow } from "../datasets/follow-rows";
import type { RowVerdict } from "../datasets/run-history";
import { labelLens } from "../labels/label-lens";
import { markedRows, MOST_ROWS_ON_A_LINE } from "./marked-lines";
import { lensTitle, withIcon } from "./row-labels";
import { winnerLens } from "./winner-lens";

const JUDGING = { title: withIcon("loading~spin", "Judging…"), command: "" };
const NOT_JUDGED = { title: "Not judged", command: "" };
const UNMATCHED = { title: "The last run read other columns", command: "" };
const HIDDEN = { title: withIcon("eye-closed", "Hidden while you label"), command: "" };

/**
 * The lenses above each row: its verdict, Re-judge and Label. Only the marked lines get them, so they are
 * few enough to be filled in at once. Resolving them later would lose clicks: a refresh that lands
 * during the round trip makes the editor discard the commands that it is about to show.
 */
export class Lenses implements vscode.CodeLensProvider {
  /** When the editor last asked for any. */
  askedAt = -Infinity;

  constructor(
    private readonly datasets: Datasets,
    readonly onDidChangeCodeLenses: vscode.Event<void>,
  ) {}

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    this.askedAt = performance.now();
    const dataset = this.datasets.of(document);
    if (!dataset || !(await dataset.ready())) return [];
    const { ambiguity } = dataset.index;
    if (ambiguity) {
      const title = `Choose the ${ambiguity.field} field, and evaluate`;
      // The second argument asks for the whole file, as from the Explorer.
      const whole = [dataset.link.chosen ?? dataset.uri, []];
      return [lensOn(1, { title, command: "judgelens.evaluate", arguments: whole })];
    }
    const { shown } = dataset.history;
    const winner = shown && !dataset.isBlind ? winnerLens(dataset, shown) : [];
    return [
      ...winner.map((command) => lensOn(1, command)),
      ...[...markedRows(dataset, document)].flatMap(([line, rows]) =>
        commandsOnLine(dataset, rows).map((command) => lensOn(line, command)),
      ),
    ];
  }
}

function lensOn(line: number, command: vscode.Command): vscode.CodeLens {
  return new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), command);
}

/** Rows that share a line are numbered, and leave no room for their labels. */
function commandsOnLine(dataset: Dataset, rows: FollowedRow[]): vscode.Command[] {
  if (dataset.isBlind) return [HIDDEN];
  const commands = rows
    .slice(0, MOST_ROWS_ON_A_LINE)
    .flatMap((row, index) =>
      commandsFor(dataset, row).map((command, place) =>
        rows.length > 1 && place === 0
          ? { ...command, title: `#${index + 1} ${command.title}` }
          : command,
      ),
    );
  const verdict = rows.length === 1 && rows[0] && dataset.history.verdictOf(rows[0]);
  if (verdict) return [...commands, ...labelLens(dataset, verdict)];
  const others = rows.length - MOST_ROWS_ON_A_LINE;
  if (others <= 0) return commands;
  const title = plural(others, "more row");
  return [...commands, { title, command: "judgelens.showResults", arguments: [dataset.uri] }];
}

function commandsFor(dataset: Dataset, row: FollowedRow): vscode.Command[] {
  const verdict = dataset.history.verdictOf(row);
  const isJudging = dataset.rejudging.has(row.id) || dataset.pending.has(row.id);
  if (!verdict) {
    const { shown } = dataset.history;
    const state = shown && dataset.index.cannotMatch(shown) ? UNMATCHED : NOT_JUDGED;
    return isJudging ? [JUDGING] : [state, judgeCommand("Judge", dataset, row)];
  }

  const show = verdictCommand(dataset, verdict);
  if (isJudging) return [show, JUDGING];
  const wouldFailAgain =
    verdict.summary.status === "error" && !verdict.stale && dataset.index.isFaulty(row);
  return wouldFailAgain ? [show] : [show, judgeCommand("Re-judge", dataset, row)];
}

function verdictCommand(dataset: Dataset, verdict: RowVerdict): vscode.Command {
  const { view, summary } = verdict;
  return {
    title: lensTitle(verdict, view.header.settings),
    tooltip: "Show this row in the JudgeLens panel",
    command: "judgelens.showRow",
    arguments: [dataset.uri, view.header.runId, summary.id],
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
