import * as vscode from "vscode";
import type { LiveRun } from "../../app/run/live-run";
import { formatCount, plural } from "../../core/runs/wording";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import { inertInNotification } from "../inert-text";

const REPORT_INTERVAL_MS = 200;
const SECOND_MS = 1000;

/** Keeps the dataset's count of finished rows until the runs end. */
export async function countRows(dataset: Dataset, runs: LiveRun[], rows: number): Promise<void> {
  const progress = { finished: 0, rows };
  dataset.progress = progress;
  const listening = runs.map(({ view }) =>
    view.onChange((row) => {
      if (row) progress.finished = Math.min(rows, progress.finished + 1);
    }),
  );
  await Promise.all(runs.map(({ done }) => done)).finally(() => {
    for (const stop of listening) stop();
  });
}

/** Shows that count in a notification with Cancel, until the runs end. */
export async function showProgress(
  dataset: Dataset,
  runs: LiveRun[],
  recount?: () => void,
): Promise<void> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: inertInNotification(`Judging ${nameOf(dataset.uri)}`),
    cancellable: true,
  };
  const { running } = dataset;
  await vscode.window.withProgress(options, async (progress, token) => {
    let reported = 0;
    function report(): void {
      recount?.();
      const { finished = 0, rows = 1, stage } = dataset.progress ?? {};
      const pause = describePause(Math.max(...runs.map(({ pauseMs }) => pauseMs())));
      progress.report({
        message: `${stage ? `${stage}: ` : ""}${formatCount(finished)} of ${plural(rows, "row")}${pause}`,
        increment: 100 * (finished / rows - reported),
      });
      reported = finished / rows;
    }
    const ticker = setInterval(report, REPORT_INTERVAL_MS);
    token.onCancellationRequested(() => running?.abort());
    report();
    await Promise.all(runs.map(({ done }) => done)).finally(() => clearInterval(ticker));
  });
}

function describePause(ms: number): string {
  if (ms < SECOND_MS) return "";
  return `. The server asked for a wait: ${Math.ceil(ms / SECOND_MS)} s to go.`;
}
