import { compareRuns, type Evaluation, type RunView } from "../../../app";
import { withReason } from "../../../core/compare/wording";
import type { RowPlace } from "../../../core/datasets/row";
import { comparisonModel } from "../../../core/view-models/comparison";
import { runModel, withRange } from "../../../core/view-models/run";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { aligned, offlineLines, paragraphs, runTitle } from "../../output/listing";
import { runStatus } from "../../output/progress";
import { RunJson } from "../../output/run-json";
import { coverage, targetLines, warnings } from "../../output/run-summary";
import { plain, print, stream, styled } from "../../output/terminal";
import { errorRows } from "../../output/worst-rows";
import { conclude, confirmCost, interruption, perform } from "../../perform";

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

/** A table of the variants, each against the first, and then what each one took. */
async function describeVariants(base: RunView, views: RunView[]): Promise<string> {
  const { settings } = base.header;
  const first = runModel(base.overview());
  const score = `${settings.classify ? first.title : `Score / ${settings.scale.max}`} (95% interval)`;
  const table = [
    [
      "Variant",
      score,
      settings.classify ? "Macro F1" : "Pass",
      "Latency",
      "Cost / 1,000",
      "Scored",
      "Against the first",
    ],
  ];
  const details: string[][] = [];
  for (const view of views) {
    const overview = view.overview();
    const model = runModel(overview);
    const change =
      view === base ? undefined : comparisonModel(compareRuns(base, view), view.header.settings);
    table.push([
      nameOf(view),
      model.score ? withRange(model.score) : "none",
      (model.classification?.macroF1 ?? model.passRate)?.text ?? "none",
      model.target?.latency ?? "unknown",
      model.target?.cost ?? "unknown",
      `${overview.summary.scored} of ${overview.summary.rows}`,
      change ? `${change.mark} ${change.headline}` : "",
    ]);
    details.push([
      styled("bold", nameOf(view)),
      coverage(model),
      ...targetLines(model),
      ...(change?.doubt ? [change.doubt] : []),
      ...warnings(overview),
      ...(await errorRows(view)),
      styled("dim", `Run ${view.header.runId}`),
    ]);
  }
  const next = `For the rows that moved: judgelens compare ${base.header.runId} RUN`;
  const heading = [runTitle(base.header), ...offlineLines(settings)];
  return paragraphs([heading, aligned(table), ...details, [next]]);
}

function nameOf({ header }: RunView): string {
  return plain(header.subject?.variant ?? "");
}
