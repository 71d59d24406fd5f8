import * as vscode from "vscode";
import { type Progress, slowdownSentence } from "../../core/runs/progress";
import { formatCount, plural } from "../../core/runs/wording";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import { inertInNotification } from "../inert-text";

const REPORT_INTERVAL_MS = 200;

/** Shows the progress of the dataset's run in a notification with Cancel, until the work ends. */
export async function showProgress<Result>(
  dataset: Dataset,
  work: () => Promise<Result>,
  stageTitle?: (progress: Progress) => string,
): Promise<Result> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: inertInNotification(`Judging ${nameOf(dataset.uri)}`),
    cancellable: true,
  };
  const { running } = dataset;
  return vscode.window.withProgress(options, (notification, token) => {
    let reported = 0;
    function report(): void {
      if (!dataset.progress) return;
      const { done, total, slowdown } = dataset.progress;
      const stage = stageTitle ? `${stageTitle(dataset.progress)}: ` : "";
      const why = slowdown ? `. ${slowdownSentence(slowdown)}` : "";
      notification.report({
        message: `${stage}${formatCount(done)} of ${plural(total, "row")}${why}`,
        increment: 100 * (done / total - reported),
      });
      reported = done / total;
    }
    const ticker = setInterval(report, REPORT_INTERVAL_MS);
    token.onCancellationRequested(() => running?.abort());
    const working = work().finally(() => clearInterval(ticker));
    report();
    return working;
  });
}
