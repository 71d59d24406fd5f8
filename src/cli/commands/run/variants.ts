import { compareRuns, type Evaluation, type RunView } from "../../../app";
import { withReason } from "../../../core/compare/wording";
import type { RowPlace } from "../../../core/datasets/row";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { runStatus } from "../../output/progress";
import { RunJson } from "../../output/run-json";
import { print, stream } from "../../output/terminal";
import { conclude, confirmCost, interruption, perform } from "../../perform";
import { describeVariants } from "./variants-output";

/** Runs several prompts or targets at once, and compares each with the first. */
export async function performVariants(task: Evaluation, flags: RunFlags): Promise<ExitCode> {
  if (!(await confirmCost(task, flags))) return EXIT.interrupted;

  const runs = await perform(task, runStatus, { signal: interruption() });
  const views = runs.map(({ view }) => view);
  const [{ view: base, plan }] = runs;
  if (flags.json) await printJson(base, views, plan.rows);
  else print(await describeVariants(base, views));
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
