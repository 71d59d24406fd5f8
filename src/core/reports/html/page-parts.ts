// The charts, diffs and colour of each kind of report.

import { changedIncludes } from "../../compare/changed-includes";
import type { ChangeVerdict, Comparison } from "../../compare/comparison";
import type { GateReport } from "../../gate/report";
import { formatMeasure, type ShownStatus, shownStatus, STATUS_TITLES } from "../../gate/wording";
import type { RunHeader } from "../../runs/run";
import type { RunOverview } from "../../runs/view";
import { formatCount, formatScore, passCounts, plural, WINNER_TITLES } from "../../runs/wording";
import { type Figure, figureOf, runModel, withRange } from "../../view-models/run";
import type { VariantsModel } from "../../view-models/variants";
import type { Chart, Diff, Tone } from "./page";

export const TONES: Record<ChangeVerdict | ShownStatus, Tone> = {
  better: "good",
  worse: "bad",
  same: "plain",
  inconclusive: "warn",
  passed: "good",
  failed: "bad",
  noise: "plain",
  skipped: "plain",
};

export function runCharts(overview: RunOverview): Chart[] {
  const { summary, header } = overview;
  if (summary.scored === 0) return [];
  const model = runModel(overview);
  const figures: [string, Figure | undefined][] = [
    [model.title, model.score],
    ["Pass rate", model.contender || model.isPassRate ? undefined : model.passRate],
    ["Macro F1", model.classification?.macroF1],
  ];
  const bars = figures.flatMap(([name, figure]) =>
    figure ? { ...figure, name, text: withRange(figure) } : [],
  );
  const overall: Chart = { kind: "bars", title: "Overall, with 95% intervals", bars };
  if (summary.wins) {
    const { wins } = summary;
    const winners = (["a", "tie", "b"] as const).map((winner): Count => [
      WINNER_TITLES[winner],
      wins[winner],
    ]);
    return [overall, counts("Rows", winners)];
  }
  if (summary.leaderboard) {
    const rates = summary.leaderboard.flatMap(({ name, winRate, winRateInterval }) => {
      const figure = figureOf(winRate, winRateInterval, "share");
      return figure ? { ...figure, name, text: withRange(figure) } : [];
    });
    return [{ kind: "bars", title: "Win rates, with 95% intervals", bars: rates }];
  }
  if (model.kind !== "score" || model.classification) return [overall];

  if (model.isPassRate) return [overall, counts("Rows", passCounts(summary))];

  const { scale, passMark } = header.settings;
  const edge = (band: number): string => formatScore(band / summary.distribution.length, scale);
  const bands = summary.distribution.map((count, band) => ({
    count,
    label: `${edge(band)} to ${edge(band + 1)}: ${plural(count, "row")}`,
  }));
  const ends = [
    { at: 0, text: String(scale.min) },
    { at: 1, text: String(scale.max) },
  ];
  const ticks = [
    ...ends.filter(({ at }) => Math.abs(at - passMark) > 0.15),
    { at: passMark, text: `pass ${formatScore(passMark, scale)}`, marked: true },
  ];
  return [overall, { kind: "histogram", title: "Distribution of scores", bands, ticks }];
}

export function comparisonCharts({ moved, paired }: Comparison): Chart[] {
  if (paired === 0) return [];
  const rose = moved.filter(({ delta }) => delta > 0).length;
  return [
    counts("Rows with a score in both runs", [
      ["Worse", moved.length - rose, "bad"],
      ["Unchanged", paired - moved.length],
      ["Better", rose, "good"],
    ]),
  ];
}

export function variantsCharts({ variants, plot, titles }: VariantsModel): Chart[] {
  if (!plot) return [];
  const legend = variants.map(({ number, name }) => `${number} ${name}`);
  return [{ kind: "plot", title: `${titles.score}, with 95% intervals`, plot, legend }];
}

/** A targeted sample has no true mean, and so no bar. */
export function gateCharts({ stages }: GateReport, title = "Means"): Chart[] {
  const bars = stages
    .flatMap(({ measures }) => measures)
    .flatMap((measure) => {
      const { title: name, mean, floor } = measure;
      if (mean === null) return [];
      const limit = floor === null ? "" : `, floor ${formatMeasure(floor, measure)}`;
      const text = `${formatMeasure(mean, measure)}${limit} · ${STATUS_TITLES[shownStatus(measure)]}`;
      const tone = TONES[shownStatus(measure)];
      return { name, text, tone, value: mean, mark: floor ?? undefined };
    });
  return bars.length > 0 ? [{ kind: "bars", title, bars }] : [];
}

type Count = [name: string, rows: number, tone?: Tone];

function counts(title: string, parts: Count[]): Chart {
  const all = parts.reduce((sum, [, rows]) => sum + rows, 0);
  const bars = parts.map(([name, rows, tone]) => ({
    name,
    tone,
    value: rows / all,
    text: formatCount(rows),
  }));
  return { kind: "bars", title, bars };
}

/** How the prompt and the files that it includes differ. */
export function promptDiffs({ subject: old }: RunHeader, { subject: now }: RunHeader): Diff[] {
  const [before = "", after = ""] = [old?.prompt?.text, now?.prompt?.text];
  const paths = new Set([old?.prompt?.path, now?.prompt?.path].filter(Boolean));
  const { changed } = changedIncludes(old, now);
  return [
    ...(before === after ? [] : [{ title: `Prompt ${[...paths].join(" → ")}`, before, after }]),
    ...changed.map(({ name, ...texts }) => ({ title: `Included file ${name}`, ...texts })),
  ];
}
