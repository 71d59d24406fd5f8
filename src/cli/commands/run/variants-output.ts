import { compareRuns, type RunView } from "../../../app";
import { comparisonModel } from "../../../core/view-models/comparison";
import { runModel, withRange } from "../../../core/view-models/run";
import { aligned, paragraphs } from "../../output/listing";
import { offlineLines, runTitle } from "../../output/run-heading";
import { coverage, warnings } from "../../output/run-summary";
import { plain, styled } from "../../output/terminal";
import { errorRows } from "../../output/worst-rows";

/** A table of the variants, each against the first, and then what each one took. */
export async function describeVariants(base: RunView, views: RunView[]): Promise<string> {
  const { settings } = base.header;
  const score = `Score / ${settings.scale.max} (95% interval)`;
  const table = [["Variant", score, "Pass", "Scored", "Against the first"]];
  const details: string[][] = [];
  for (const view of views) {
    const overview = view.overview();
    const model = runModel(overview);
    const change =
      view === base ? undefined : comparisonModel(compareRuns(base, view), view.header.settings);
    table.push([
      nameOf(view),
      model.score ? withRange(model.score) : "none",
      model.passRate?.text ?? "none",
      `${overview.summary.scored} of ${overview.summary.rows}`,
      change ? `${change.mark} ${change.headline}` : "",
    ]);
    details.push([
      styled("bold", nameOf(view)),
      coverage(model),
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
