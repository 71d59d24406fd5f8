import { type ModeName, MODES } from "../../modes/modes";
import { confusionOf, kappaFigure, shareFigure, spearmanFigure } from "./figures";
import type { LabelAgreement, VerdictClass } from "./report";
import { classOf, type LabelledRow, verdictOf } from "./row-labels";

const NO_LABELS = "no scored row has a label";

export function labelAgreement(rows: LabelledRow[], mode: ModeName): LabelAgreement {
  const rated = rows.flatMap(({ summary, label }) =>
    label ? { id: summary.id, first: classOf(label), second: verdictOf(summary) } : [],
  );
  const graded = rows.flatMap(({ summary, label }): [number, number][] =>
    label && "score" in label && label.score !== undefined ? [[label.score, summary.score]] : [],
  );
  const confusion = confusionOf(rated, mode);
  const [good, bad] = MODES[mode].verdictKind === "winner" ? ["B or tie", "A"] : ["pass", "fail"];
  return {
    rows: rated.length,
    accuracy: shareFigure(rated, ({ first, second }) => first === second, NO_LABELS),
    kappa: kappaFigure(confusion, NO_LABELS),
    sensitivity: shareFigure(
      rated.filter(({ first }) => passes(first)),
      ({ second }) => passes(second),
      `no row is labelled ${good}`,
    ),
    specificity: shareFigure(
      rated.filter(({ first }) => !passes(first)),
      ({ second }) => !passes(second),
      `no row is labelled ${bad}`,
    ),
    spearman: graded.length === 0 ? null : spearmanFigure(graded),
    confusion,
  };
}

function passes(verdict: VerdictClass): boolean {
  return verdict !== "fail" && verdict !== "a";
}
