import { canonicalJson } from "../../json";
import type { RunHeader } from "../../runs/run";
import { reaches } from "../../scale";
import { meanOrNull } from "../../stats/describe";
import { confusionOf, kappaFigure, shareFigure, spearmanFigure } from "./figures";
import {
  type Figure,
  type JudgeAgreement,
  type JudgeVerdict,
  LEAST_CORRELATION,
  REPORT_FORMAT,
} from "./report";
import { type ScoredRow, verdictOf } from "./row-labels";

/** A correlation of fewer rows says next to nothing. */
const FEWEST_PAIRS = 10;

const NO_PAIRS = "the runs share no judged output";

export interface JudgedTwice {
  /** In file order. */
  pairs: [first: ScoredRow, second: ScoredRow][];
  changed: number;
  unjudged: number;
}

export function judgeDiffers(first: RunHeader, second: RunHeader): boolean {
  const identity = ({ settings: { judge } }: RunHeader): string =>
    canonicalJson([judge.model, judge.baseUrl, judge.params]);
  return identity(first) !== identity(second);
}

export function judgeAgreement(
  headers: [first: RunHeader, second: RunHeader],
  { pairs, changed, unjudged }: JudgedTwice,
): JudgeAgreement {
  const rated = pairs.map(([first, second]) => ({
    id: second.id,
    first: verdictOf(first),
    second: verdictOf(second),
  }));
  const confusion = confusionOf(rated, headers[1].settings.mode);
  const spearman = spearmanFigure(pairs.map(([first, second]) => [first.score, second.score]));
  const side = (index: 0 | 1): JudgeAgreement["first"] => ({
    runId: headers[index].runId,
    judge: headers[index].settings.judge.model,
    passRate: meanOrNull(pairs.map((pair) => Number(pair[index].pass))),
  });
  const disagreements = pairs
    .filter(([first, second]) => verdictOf(first) !== verdictOf(second))
    .sort((one, other) => gapOf(other) - gapOf(one))
    .map(([first, second]) => {
      const { id, line, preview } = second;
      return { id, line, preview, first: judgeVerdict(first), second: judgeVerdict(second) };
    });
  return {
    format: REPORT_FORMAT,
    first: side(0),
    second: side(1),
    paired: pairs.length,
    changed,
    unjudged,
    accuracy: shareFigure(rated, ({ first, second }) => first === second, NO_PAIRS),
    kappa: kappaFigure(confusion, NO_PAIRS),
    spearman,
    confusion,
    disagreements,
    thresholds: judgeDiffers(...headers) ? thresholdsAfter(spearman) : null,
  };
}

function gapOf([first, second]: [ScoredRow, ScoredRow]): number {
  return Math.abs(first.score - second.score);
}

function judgeVerdict(row: ScoredRow): JudgeVerdict {
  return { verdict: verdictOf(row), score: row.score };
}

function thresholdsAfter(figure: Figure): JudgeAgreement["thresholds"] {
  if (figure.value === null || figure.rows < FEWEST_PAIRS) return "unknown";
  if (!reaches(figure.value, LEAST_CORRELATION)) return "renew";
  // An all-clear takes evidence. A perfect correlation has no interval.
  return reaches(figure.interval?.[0] ?? figure.value, LEAST_CORRELATION) ? "keep" : "unknown";
}
