import { compareRuns, type RunView } from "../../../app";
import { describeChange, describeDoubt, VERDICT_MARKS } from "../../../core/compare/wording";
import { MODES } from "../../../core/modes/modes";
import { formatInterval, formatPercent, formatScore } from "../../../core/runs/wording";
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
    const comparison = view === base ? undefined : compareRuns(base, view);
    const change =
      comparison &&
      `${VERDICT_MARKS[comparison.verdict]} ${describeChange(comparison, MODES[comparison.settings.mode])}`;
    table.push([nameOf(view), ...figures(view), change ?? ""]);
    details.push([
      styled("bold", nameOf(view)),
      coverage(view.overview()),
      ...[(comparison && describeDoubt(comparison)) ?? []].flat(),
      ...warnings(view.overview()),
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

function figures(view: RunView): string[] {
  const { score, interval, passRate, scored, rows } = view.overview().summary;
  const onScale = (value: number): string => formatScore(value, view.header.settings.scale);
  const range = interval ? ` (${formatInterval(interval, onScale)})` : "";
  return [
    score === null ? "none" : onScale(score) + range,
    passRate === null ? "none" : formatPercent(passRate),
    `${scored} of ${rows}`,
  ];
}
