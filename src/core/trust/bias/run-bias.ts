import { comparesAnswers } from "../../judging/mode";
import { MODES } from "../../modes/modes";
import type { RunHeader } from "../../runs/run";
import type { RowSummary } from "../../runs/view";
import type { JudgingSettings } from "../../suite/settings";
import { ceilingGauge } from "./ceiling";
import { DuelGauge } from "./duels";
import { doesNotApply, type Finding, type Gauge, type LabelOf } from "./finding";
import { GroupGauge } from "./groups";
import { LengthControl } from "./length-control";
import { positionGauge } from "./position";
import { LENGTH, OWN_FAMILY } from "./preference";
import { BIAS_CODES, type BiasCode, type BiasReport, type Estimate } from "./report";
import { describeLengthControlled } from "./wording";

interface Findings {
  findings: Record<BiasCode, Finding>;
  lengthControlledWinRate: Estimate | null;
}

const fromDataset: LabelOf = (row) => (row.taught ? undefined : row.datasetLabel);

/** A dataset's label is about the dataset's output, and not one that a target has since made. */
export function datasetLabels({ subject }: Pick<RunHeader, "subject">): LabelOf {
  return subject ? () => undefined : fromDataset;
}

export function biasReport(
  summaries: RowSummary[],
  settings: JudgingSettings,
  labelOf = fromDataset,
): BiasReport {
  const { findings, lengthControlledWinRate } = examine(summaries, settings, labelOf);
  const measures = BIAS_CODES.map((code) => {
    const { shows, ...finding } = findings[code];
    const shownRows = shows ? summaries.reduce((count, row) => count + Number(shows(row)), 0) : 0;
    return { code, ...finding, shownRows };
  });
  return { format: 1, measures, lengthControlledWinRate };
}

/** The rows behind a measure. Which they are depends on the whole run, so it takes all summaries. */
export function biasRows(
  summaries: RowSummary[],
  settings: JudgingSettings,
  code: BiasCode,
  labelOf = fromDataset,
): RowSummary[] {
  const { shows } = examine(summaries, settings, labelOf).findings[code];
  return shows ? summaries.filter(shows) : [];
}

function examine(summaries: RowSummary[], settings: JudgingSettings, labelOf: LabelOf): Findings {
  const gauges = gaugesFor(summaries, settings, labelOf);
  const lengthControl = new LengthControl();
  let judged = 0;
  for (const row of summaries) {
    const { traits, score } = row;
    if (!traits || score === null) continue;
    judged++;
    gauges.position.add(row);
    gauges.verbosity.add(row);
    gauges["self-preference"].add(row);
    gauges.ceiling.add(row);
    if (traits.lengthGap !== undefined) lengthControl.add(traits.lengthGap, score);
  }
  const findingOf = (code: BiasCode): Finding =>
    judged === 0 ? doesNotApply("No row was decided by a judge.") : gauges[code].finding();
  const lengthControlledWinRate = lengthControl.winRate();
  const verbosity = findingOf("verbosity");
  if (lengthControlledWinRate && verbosity.effect) {
    verbosity.message += ` ${describeLengthControlled(lengthControlledWinRate)}`;
  }
  const findings = {
    position: findingOf("position"),
    verbosity,
    "self-preference": findingOf("self-preference"),
    ceiling: findingOf("ceiling"),
  };
  return { findings, lengthControlledWinRate };
}

function gaugesFor(
  summaries: RowSummary[],
  settings: JudgingSettings,
  labelOf: LabelOf,
): Record<BiasCode, Gauge> {
  const { mode, scale } = settings;
  const common = { position: positionGauge(settings), ceiling: ceilingGauge(settings, labelOf) };
  if (comparesAnswers(MODES[mode])) {
    const winnerOf = MODES[mode].verdictKind === "winner" ? labelOf : undefined;
    return {
      ...common,
      verbosity: new DuelGauge(LENGTH, ({ traits }) => traits?.longer, winnerOf),
      "self-preference": new DuelGauge(OWN_FAMILY, ({ traits }) => traits?.own, winnerOf),
    };
  }
  const median = medianLength(summaries);
  const isLong = ({ traits }: RowSummary): boolean | undefined =>
    traits?.length === undefined ? undefined : traits.length > median;
  return {
    ...common,
    verbosity: new GroupGauge(LENGTH, isLong, labelOf, scale),
    "self-preference": new GroupGauge(OWN_FAMILY, ({ traits }) => traits?.isOwn, labelOf, scale),
  };
}

/** Never the greatest of several lengths, so that some answers are above it. */
function medianLength(summaries: RowSummary[]): number {
  const all = new Uint32Array(summaries.length);
  let count = 0;
  for (const { traits } of summaries)
    if (traits?.length !== undefined) all[count++] = traits.length;
  const lengths = all.subarray(0, count).sort();
  const longest = lengths.at(-1) ?? 0;
  const median = lengths[(count - 1) >> 1] ?? 0;
  return Math.min(median, longest - 1);
}
