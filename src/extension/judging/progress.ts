import * as vscode from "vscode";
import type { LiveRun } from "../../app/live-run";
import { formatCount, plural } from "../../core/runs/wording";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import { inertInNotification } from "../inert-text";
import { throttled } from "../timing";

const REPORT_INTERVAL_MS = 200;
const SECOND_MS = 1000;

/** Shows a notification with Cancel until the run ends. */
export async function showProgress(
  dataset: Dataset,
  { rows, view, done, pauseMs }: LiveRun & { rows: number },
  cancel: () => void,
): Promise<void> {
  dataset.progress = { finished: 0, rows };
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: inertInNotification(`Judging ${nameOf(dataset.uri)}`),
    cancellable: true,
  };
  await vscode.window.withProgress(options, async (progress, token) => {
    let finished = 0;
    let reported = 0;
    const report = throttled(() => {
      progress.report({
        message: `${formatCount(finished)} of ${plural(rows, "row")}${describePause(pauseMs())}`,
        increment: (100 * (finished - reported)) / rows,
      });
      reported = finished;
    }, REPORT_INTERVAL_MS);
    const unsubscribe = view.onChange((row) => {
      if (row) finished = Math.min(rows, finished + 1);
      dataset.progress = { finished, rows };
      report.request();
    });
    // No row finishes during a pause.
    const ticker = setInterval(() => report.request(), SECOND_MS);
    token.onCancellationRequested(cancel);
    report.request();
    try {
      await done;
    } finally {
      clearInterval(ticker);
      unsubscribe();
      report.dispose();
    }
  });
}

function describePause(ms: number): string {
  if (ms < SECOND_MS) return "";
  return `. The server asked for a wait: ${Math.ceil(ms / SECOND_MS)} s to go.`;
}
