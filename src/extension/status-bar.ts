import * as vscode from "vscode";
import type { Standing } from "../core/compare/standing";
import type { RunOverview } from "../core/runs/view";
import {
  describeFallbacks,
  formatInterval,
  formatPercent,
  formatScore,
  OFFLINE_NOTICE,
} from "../core/runs/wording";
import type { Dataset } from "./datasets/dataset";
import type { Datasets } from "./datasets/datasets";
import { folderOf, nameOf } from "./documents";
import { isOffline } from "./marks/row-labels";
import type { PromptSuites } from "./prompts/prompt-suites";
import { explainStanding, statusOf } from "./run-labels";
import { shownJudgeEdit } from "./teaching/judge-edits";
import { describeJudgeEdit } from "./teaching/judge-file-lenses";
import { throttled } from "./timing";

const UPDATE_INTERVAL_MS = 250;
const SHOW_COMMAND = "judgelens.showStatusRun";

/** Shows the run under way, or else the last result of the dataset or prompt in view. */
export function registerStatusBar(
  datasets: Datasets,
  suites: PromptSuites,
  inView: () => Dataset | undefined,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("results", vscode.StatusBarAlignment.Left);
  item.name = "JudgeLens";
  // The editor drops a click on a command with arguments if the item is updated meanwhile.
  item.command = SHOW_COMMAND;
  let onClick: [command: string, dataset: vscode.Uri, runId?: string] | undefined;
  let wasBusy = false;

  const update = throttled(() => {
    const busy = datasets.all.some((dataset) => dataset.isBusy);
    if (busy !== wasBusy) void vscode.commands.executeCommand("setContext", "judgelens.busy", busy);
    wasBusy = busy;

    const dataset = datasets.all.find(({ running }) => running) ?? inView();
    const file = vscode.window.activeTextEditor?.document.uri;
    const edit = dataset && !dataset.running && suites.isOfJudge(file) && shownJudgeEdit(dataset);
    if (edit) {
      const { icon, text, tooltip } = describeJudgeEdit(edit);
      item.text = `$(${icon}) ${text}`;
      item.tooltip = `JudgeLens: the judge of ${nameOf(dataset.uri)}.\n${tooltip}\nClick to show the Judge tab.`;
      onClick = ["judgelens.showJudge", dataset.uri];
      return item.show();
    }
    const status = dataset && statusOf(dataset, file?.fsPath);
    if (!status) return item.hide();
    const { view, icon, text } = status;
    const name = [folderOf(dataset.uri) ?? [], nameOf(dataset.uri)].flat().join("/");
    item.text = `$(${icon}) ${text}`;
    item.tooltip = dataset.running
      ? `JudgeLens: ${name}\nClick to show the results.`
      : explain(
          name,
          dataset.present(view).overview(),
          dataset.assess(view).standing,
          dataset.variants.known(view)?.model.headline,
        );
    onClick = ["judgelens.showRun", dataset.uri, view.header.runId];
    item.show();
  }, UPDATE_INTERVAL_MS);

  // After a reload, the editor in view is there before any event.
  update.request();
  return vscode.Disposable.from(
    item,
    update,
    vscode.commands.registerCommand(
      SHOW_COMMAND,
      () => onClick && vscode.commands.executeCommand(...onClick),
    ),
    datasets.onDidChange(() => update.request()),
    vscode.window.onDidChangeActiveTextEditor(() => update.request()),
  );
}

function explain(
  name: string,
  { header: { settings }, summary }: RunOverview,
  standing?: Standing,
  winner?: string,
): string {
  const lines = [
    `JudgeLens: ${name}, ${settings.classify ? "scored by its classes" : `judged by ${settings.judge.model}`}.`,
    ...(winner === undefined ? [] : [winner]),
    ...(standing ? [explainStanding(standing)] : []),
    ...describeFallbacks(settings.judge.model, summary),
  ];
  const range = summary.classification?.accuracyInterval ?? summary.interval;
  if (range && !summary.wins) {
    const interval = formatInterval(range, (end) =>
      summary.candidates ? formatPercent(end) : formatScore(end, settings.scale),
    );
    lines.push(`95% interval: ${interval}.`);
  }
  if (isOffline(settings)) lines.push(OFFLINE_NOTICE);
  return [...lines, "Click to show the results."].join("\n");
}
