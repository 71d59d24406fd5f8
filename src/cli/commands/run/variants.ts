import { compareRuns } from "../../../app/history/compare-runs";
import type { RunOptions } from "../../../app/run/live-run";
import type { RunView } from "../../../app/run/run-view";
import { startVariants } from "../../../app/variants";
import { withReason } from "../../../core/compare/wording";
import type { RowPlace } from "../../../core/datasets/row";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { showProgress } from "../../output/progress";
import { RunJson } from "../../output/run-json";
import { print, stream } from "../../output/terminal";
import { approveSpending, conclude, interruption } from "./steps";
import { describeVariants } from "./variants-output";

/** Runs several prompts or targets at once, and compares each with the first. */
export async function performVariants(runs: RunOptions[], flags: RunFlags): Promise<ExitCode> {
  if (!(await approveSpending(runs, flags))) return EXIT.interrupted;

  const signal = interruption();
  const live = startVariants(runs.map((run) => ({ ...run, signal })));
  const hideProgress = showProgress(live);
  await Promise.all(live.map(({ done }) => done)).finally(hideProgress);

  const views = live.map(({ view }) => view);
  const [base] = views;
  if (base && flags.json) await printJson(base, views, runs[0]?.plan.rows ?? []);
  else if (base) print(await describeVariants(base, views));
  return conclude(views.map((view) => view.overview()));
}

/** The first variant's document, with every variant's own under `variants`. */
async function printJson(base: RunView, views: RunView[], rows: RowPlace[]): Promise<void> {
  await printOpenDocument(base, rows);
  await stream(',"variants":[');
  for (const view of views) {
    await stream(view === base ? "\n" : ",\n");
    await printOpenDocument(view, rows);
    const change = view === base ? null : compareRuns(base, view);
    const comparison = change && withReason(change);
    await stream(`,"comparison":${JSON.stringify(comparison)}}`);
  }
  await stream("\n]}\n");
}

async function printOpenDocument(view: RunView, rows: RowPlace[]): Promise<void> {
  const json = new RunJson(rows);
  json.start(view.header);
  for (const { id } of rows) {
    const detail = await view.detail(id);
    if (detail) json.add(detail.records[0]);
  }
  json.end(view.overview(), true);
}
