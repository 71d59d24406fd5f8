import * as vscode from "vscode";
import { contenderOf } from "../core/runs/ranking-wording";
import type { RunOverview, RunSummary } from "../core/runs/view";
import {
  describeCoverage,
  describeFallbacks,
  formatCount,
  formatInterval,
  formatPercent,
  formatScore,
  OFFLINE_NOTICE,
} from "../core/runs/wording";
import type { Scale } from "../core/suite/settings";
import type { Dataset } from "./datasets/dataset";
import type { Datasets } from "./datasets/datasets";
import { nameOf } from "./documents";
import { inertInLabel } from "./inert-text";
import { isOffline } from "./marks/row-labels";
import { throttled } from "./timing";

const UPDATE_INTERVAL_MS = 250;

/** Shows the run under way, or else the last result of the dataset in view. */
export function registerStatusBar(
  datasets: Datasets,
  inView: () => Dataset | undefined,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("results", vscode.StatusBarAlignment.Left);
  item.name = "JudgeLens";
  let wasBusy = false;

  const update = throttled(() => {
    const busy = datasets.all.some((dataset) => dataset.isBusy);
    if (busy !== wasBusy) void vscode.commands.executeCommand("setContext", "judgelens.busy", busy);
    wasBusy = busy;

    const dataset = datasets.all.find(({ running }) => running) ?? inView();
    const view = dataset?.history.newest;
    if (!dataset || !view) return item.hide();
    const name = nameOf(dataset.uri);
    // An overview sums every row, which is too slow to repeat while a big run goes on.
    if (dataset.progress) {
      const { finished, rows } = dataset.progress;
      item.text = `$(loading~spin) Judging ${formatCount(finished)} of ${formatCount(rows)}`;
      item.tooltip = `JudgeLens: ${name}\nClick to show the results.`;
    } else {
      item.text = describe(view.overview());
      item.tooltip = explain(name, view.overview());
    }
    item.command = { title: "", command: "judgelens.showResults", arguments: [dataset.uri] };
    item.show();
  }, UPDATE_INTERVAL_MS);

  return vscode.Disposable.from(
    item,
    update,
    datasets.onDidChange(() => update.request()),
    vscode.window.onDidChangeActiveTextEditor(() => update.request()),
  );
}

function describe({ header: { settings }, state, summary }: RunOverview): string {
  if (state === "running") return "$(loading~spin) Judging";
  const coverage = describeCoverage(summary);
  if (summary.score === null) return `$(law) ${coverage}`;
  const result = describeResult(summary.score, summary, settings.scale);
  return `$(law) ${result} · ${coverage}${isOffline(settings) ? " · offline heuristic" : ""}`;
}

function describeResult(score: number, summary: RunSummary, scale: Scale): string {
  const { wins } = summary;
  if (wins) return `B ${wins.b}, A ${wins.a}, tied ${wins.tie}`;
  const contender = contenderOf(summary);
  if (contender) return `${inertInLabel(contender)} wins ${formatPercent(score)}`;
  return `${formatScore(score, scale)} / ${scale.max}`;
}

function explain(name: string, { header: { settings }, summary }: RunOverview): string {
  const lines = [
    `JudgeLens: ${name}, judged by ${settings.judge.model}.`,
    ...describeFallbacks(settings.judge.model, summary),
  ];
  if (summary.interval && !summary.wins) {
    const interval = formatInterval(summary.interval, (end) =>
      summary.candidates ? formatPercent(end) : formatScore(end, settings.scale),
    );
    lines.push(`95% interval: ${interval}.`);
  }
  if (isOffline(settings)) lines.push(OFFLINE_NOTICE);
  return [...lines, "Click to show the results."].join("\n");
}
