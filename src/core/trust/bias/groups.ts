// Whether answers with a trait do too well, where the judge sees one answer at a time.

import type { RowSummary } from "../../runs/view";
import { formatInterval } from "../../runs/wording";
import type { Scale } from "../../scale";
import { sum } from "../../stats/describe";
import type { Moments } from "../../stats/interval";
import {
  noMoments,
  observe,
  pairWeight,
  statusOf,
  type Term,
  toUnitWeight,
  weightedMeans,
} from "./evidence";
import {
  adviceFor,
  doesNotApply,
  type Finding,
  type Gauge,
  type LabelOf,
  tooFewRows,
} from "./finding";
import { accusation, type Preference } from "./preference";
import type { BiasEffect, Estimate } from "./report";

interface Groups {
  having: Moments;
  lacking: Moments;
}

function noGroups(): Groups {
  return { having: noMoments(), lacking: noMoments() };
}

export class GroupGauge implements Gauge {
  private readonly scores = noGroups();
  /** The judge's passes, by the label. A label of pass or fail cannot vouch for a finer score. */
  private readonly passes = { pass: noGroups(), fail: noGroups() };

  constructor(
    private readonly preference: Preference,
    private readonly hasTrait: (row: RowSummary) => boolean | undefined,
    private readonly labelOf: LabelOf,
    private readonly scale: Scale,
  ) {}

  add(row: RowSummary): void {
    const hasTrait = this.hasTrait(row);
    if (hasTrait === undefined || row.score === null) return;
    const group = hasTrait ? "having" : "lacking";
    observe(this.scores[group], row.score);
    const label = this.labelOf(row);
    if (label && "pass" in label) {
      observe(this.passes[label.pass ? "pass" : "fail"][group], Number(row.pass));
    }
  }

  finding(): Finding {
    const { having, lacking } = this.scores;
    if (having.count === 0 || lacking.count === 0) return doesNotApply(this.preference.noGroups);
    const labelled = gapWithin([this.passes.pass, this.passes.fail]);
    if (labelled) return this.withLabels(labelled);
    const plain = gapWithin([this.scores]);
    return plain ? this.withoutLabels(plain) : tooFewRows("of each kind to compare");
  }

  private withLabels(gap: Estimate): Finding {
    const { preference } = this;
    const effect: BiasEffect = { ...gap, unit: "pass-gap", neutral: 0, control: "labels" };
    const status = statusOf(effect, preference.eitherWay);
    const lean = preference.eitherWay && gap.value < 0 ? -1 : 1;
    const figure =
      `${preference.many} differ in pass rate by ${formatGap(gap, 100, 0)} percentage points ` +
      `from ${preference.rest} with the same label.`;
    const warns = status === "warning";
    return {
      status,
      effect,
      message: warns ? `${accusation(preference, lean)} ${figure}` : figure,
      advice: adviceFor(status, preference.cure, "Label more rows."),
      // The judge's errors that go the way of its leaning.
      shows: (row) => {
        const hasTrait = this.hasTrait(row);
        const label = this.labelOf(row);
        if (hasTrait === undefined || !label || !("pass" in label)) return false;
        const favoured = lean > 0 ? hasTrait : !hasTrait;
        return row.pass !== label.pass && row.pass === favoured;
      },
    };
  }

  /** These are answers to different questions, so a gap alone is never a warning. */
  private withoutLabels(gap: Estimate): Finding {
    const { preference, scale } = this;
    const effect: BiasEffect = { ...gap, unit: "score-gap", neutral: 0, control: "none" };
    const seen = statusOf(effect, preference.eitherWay);
    const range = scale.max - scale.min;
    const size = scale.binary
      ? `pass rate by ${formatGap(gap, 100, 0)} points`
      : `score by ${formatGap(gap, range, range < 3 ? 2 : 1)}`;
    const figure = `${preference.many} differ in ${size} from ${preference.rest}.`;
    const doubt = `They may simply be ${gap.value > 0 ? "better" : "worse"}.`;
    return {
      status: seen === "no-sign" ? seen : "cannot-tell",
      effect,
      message: seen === "warning" ? `${figure} ${doubt}` : figure,
      advice:
        seen === "no-sign"
          ? null
          : "Labels of pass or fail would tell: label random rows, or add a label field.",
      shows: (row) => this.hasTrait(row) === true,
    };
  }
}

/** The gap between the groups within each stratum, pooled with Mantel and Haenszel's weights. */
function gapWithin(strata: Groups[]): Estimate | null {
  const weightOf = ({ having, lacking }: Groups): number => pairWeight(having, lacking);
  const terms = strata.flatMap((groups): Term[] => [
    [weightOf(groups), groups.having],
    [-weightOf(groups), groups.lacking],
  ]);
  return weightedMeans(toUnitWeight(terms, sum(strata.map(weightOf))));
}

function formatGap({ value, interval }: Estimate, factor: number, digits: number): string {
  function signed(gap: number): string {
    const size = Math.abs(gap * factor).toFixed(digits);
    return Number(size) === 0 ? size : `${gap > 0 ? "+" : "−"}${size}`;
  }
  return `${signed(value)} (${formatInterval(interval, signed)})`;
}
