import { comparesAnswers, criteriaRules } from "../../judging/mode";
import { MODES } from "../../modes/modes";
import type { RowSummary } from "../../runs/view";
import { formatCount, formatScore } from "../../runs/wording";
import { reaches } from "../../scale";
import type { Interval } from "../../stats/interval";
import type { JudgingSettings } from "../../suite/settings";
import { MIN_ROWS, noMoments, observe, weightedMeans } from "./evidence";
import {
  adviceFor,
  type Finding,
  type Gauge,
  idleGauge,
  type LabelOf,
  tooFewRows,
} from "./finding";
import type { BiasStatus } from "./report";
import { formatShare } from "./wording";

/** The top tenth of the scale. */
const TOP = 0.9;
/** The share of rows up there beyond which scores are bunched. */
const BUNCHED = 0.7;
/** The share of labelled top rows that may be failures before the judge counts as lenient. */
const LENIENT = 0.1;

function isAtTop({ traits, score }: RowSummary): boolean {
  return traits !== undefined && score !== null && reaches(score, TOP);
}

function statusAt([low, high]: Interval): BiasStatus {
  if (low > BUNCHED) return "warning";
  return high <= BUNCHED ? "no-sign" : "cannot-tell";
}

export function ceilingGauge(settings: JudgingSettings, labelOf: LabelOf): Gauge {
  const { mode, scale, criteria } = settings;
  if (comparesAnswers(MODES[mode])) {
    return idleGauge("Rows are won or lost, and have no top score.");
  }
  const yesOrNo = scale.binary ?? criteria.every((one) => one.scale.max - one.scale.min <= 1);
  if (criteriaRules(MODES[mode], settings).kind !== "grades" || yesOrNo) {
    return idleGauge("Scores count yes-or-no verdicts, so full marks are to be expected.");
  }
  const atTop = noMoments();
  const failedAtTop = noMoments();

  function advise(): string {
    const { count, sum: failed } = failedAtTop;
    if (failed > LENIENT * count) {
      return `The labels fail ${formatCount(failed)} of ${formatCount(count)} of them: make the criteria stricter.`;
    }
    return count >= MIN_ROWS
      ? "The labels agree that they are good: add harder rows."
      : "The answers may be that good, or the judge lenient: add harder rows or stricter criteria.";
  }

  function finding(): Finding {
    const estimate = weightedMeans([[1, atTop]]);
    if (!estimate) return tooFewRows("were scored by the judge");
    const status = statusAt(estimate.interval);
    const figure = `${formatShare(estimate)} of rows score ${formatScore(TOP, scale)} or more`;
    const warns = status === "warning";
    return {
      status,
      effect: { ...estimate, unit: "share", neutral: BUNCHED, control: "none" },
      message: warns ? `${figure}, which leaves little room to show a gain.` : `${figure}.`,
      advice: adviceFor(status, advise()),
      shows: isAtTop,
    };
  }

  return {
    add(row) {
      const top = isAtTop(row);
      observe(atTop, Number(top));
      const label = top ? labelOf(row) : undefined;
      if (label && "pass" in label) observe(failedAtTop, Number(!label.pass));
    },
    finding,
  };
}
