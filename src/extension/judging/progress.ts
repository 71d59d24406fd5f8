import * as vscode from "vscode";
import type { RunView } from "../../app/run-view";
import { formatCount, plural } from "../../core/runs/wording";
import { inertInNotification } from "../inert-text";
import { throttled } from "../timing";

const REPORT_INTERVAL_MS = 200;

interface Progressing {
  name: string;
  rows: number;
  view: RunView;
  done: Promise<unknown>;
  cancel: () => void;
}

/** Shows a notification with Cancel until the run ends. */
export async function showProgress({ name, rows, view, done, cancel }: Progressing): Promise<void> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: inertInNotification(`Judging ${name}`),
    cancellable: true,
  };
  await vscode.window.withProgress(options, async (progress, token) => {
    let finished = 0;
    let reported = 0;
    const report = throttled(() => {
      progress.report({
        message: `${formatCount(finished)} of ${plural(rows, "row")}`,
        increment: (100 * (finished - reported)) / rows,
      });
      reported = finished;
    }, REPORT_INTERVAL_MS);
    const unsubscribe = view.onChange((row) => {
      if (row) finished = Math.min(rows, finished + 1);
      report.request();
    });
    token.onCancellationRequested(cancel);
    report.request();
    try {
      await done;
    } finally {
      unsubscribe();
      report.dispose();
    }
  });
}
