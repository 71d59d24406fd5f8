import {
  compareRuns,
  compareVariants,
  type Evaluation,
  exportVariants,
  type RunView,
} from "../../../app";
import { withReason } from "../../../core/compare/wording";
import type { RowPlace } from "../../../core/datasets/row";
import { isFailure } from "../../../core/runs/query";
import { runModel, withRange } from "../../../core/view-models/run";
import { describeDisagreements } from "../../../core/view-models/variant-grid";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { printFailures } from "../../output/failures";
import { aligned, offlineLines, paragraphs, runTitle } from "../../output/listing";
import { runStatus } from "../../output/progress";
import { RunJson } from "../../output/run-json";
import { coverage, targetLines, warnings } from "../../output/run-summary";
import { plain, print, stream, styled, tell } from "../../output/terminal";
import { errorRows } from "../../output/worst-rows";
import { conclude, confirmCost, interruption, perform } from "../../perform";

/** Runs several prompts or targets at once, and says which is the best. */
export async function performVariants(task: Evaluation, flags: RunFlags): Promise<ExitCode> {
  if (!(await confirmCost(task, flags))) return EXIT.interrupted;

  const runs = await perform(task, runStatus, { signal: interruption() });
  const views = runs.map(({ view }) => view);
  const [{ view: base, plan }] = runs;
  if (flags.json) await printJson(base, views, plan.rows, flags);
  else if (flags.failures) await printFailures(views);
  else print(await describeVariants(base, views));
  const code = conclude(views.map((view) => view.overview()));
  if (flags.export !== undefined) {
    await exportVariants([base, ...views.slice(1)], flags.export);
    tell(`The report is in ${flags.export}.`);
  }
  return code;
}

/** The first variant's document, with every variant's own under `variants`. */
async function printJson(
  base: RunView,
  views: RunView[],
  rows: RowPlace[],
  flags: RunFlags,
): Promise<void> {
  await new RunJson(base.header, rows, flags).end(base, true);
  const { winner, doubt, headline } = compareVariants(views).model;
  await stream(`,"variantsVerdict":${JSON.stringify({ winner, doubt, headline })},"variants":[`);
  for (const view of views) {
    await stream(view === base ? "\n" : ",\n");
    await new RunJson(view.header, rows, flags).end(view, true);
    const change = view === base ? null : compareRuns(base, view);
    const comparison = change && withReason(change);
    await stream(`,"comparison":${JSON.stringify(comparison)}}`);
  }
  await stream("\n]}\n");
}

/** The verdict and a table of the variants, and then what each one took. */
async function describeVariants(base: RunView, views: RunView[]): Promise<string> {
  const { headline, advice, titles, variants, disagreements, rows } = compareVariants(views).model;
  const columns = ["pass", "latency", "cost", "scored", "standing"] as const;
  const table = [
    ["Variant", `${titles.score} (95% interval)`, ...columns.map((column) => titles[column])],
    ...variants.map((variant) => [
      plain(variant.name),
      variant.score ? withRange(variant.score) : "none",
      ...columns.map((column) => variant[column]),
    ]),
  ];
  const details: string[][] = [];
  for (const view of views) {
    const overview = view.overview();
    const model = runModel(overview);
    details.push([
      styled("bold", nameOf(view)),
      coverage(model),
      ...targetLines(model),
      ...warnings(overview),
      ...(await errorRows(view)),
      styled("dim", `Run ${view.header.runId}`),
    ]);
  }
  const hasFailures = views.some((view) => view.rows().some(isFailure));
  const next = [
    describeDisagreements({ disagreements, rows }),
    ...(hasFailures ? ["For a variant's failed rows: judgelens runs show RUN --failures"] : []),
    `For the rows that moved: judgelens compare ${base.header.runId} RUN`,
  ];
  const heading = [runTitle(base.header), ...offlineLines(base.header.settings)];
  const verdict = [styled("bold", plain(headline)), advice];
  return paragraphs([heading, verdict, aligned(table), ...details, next]);
}

function nameOf({ header }: RunView): string {
  return plain(header.subject?.variant ?? "");
}
