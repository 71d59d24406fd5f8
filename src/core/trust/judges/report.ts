// What comparing several judges on the same labels gives.

import type { ModelSpec } from "../../models/model";
import type { ModeName } from "../../modes/modes";
import type { RowError } from "../../runs/verdict";
import type { Spending } from "../../spending/amounts";
import type { Interval } from "../../stats/interval";
import type { AgreementChange } from "../calibration/agreement-change";

export const JUDGES_FORMAT = 1;

/** A cheaper judge is about as good if it is shown to trail the best by no more than this. */
export const MARGIN = 0.05;

/** Replies differ in length, so a smaller saving may be none. */
const LEAST_SAVING = 0.1;

export interface LabelScore {
  /** The labelled rows that it gave a verdict on, and how many of those equal the label. */
  scored: number;
  agreed: number;
  /** `agreed / scored`, with its 95% interval. Null without a verdict. */
  accuracy: number | null;
  interval: Interval | null;
  /** The share of the labelled rows that it gave a verdict on. */
  coverage: number;
  /** Where answers are compared, the same with a tie against a side as half right. */
  accuracyTiesHalf: number | null;
}

/** A judge's agreement less the best judge's, on the same rows. */
export type Gap = Pick<AgreementChange, "verdict" | "delta" | "interval">;

/** A model as a suite writes it. It holds no header, as one may be secret. */
export type NamedModel = Omit<ModelSpec, "headers" | "maxTokens">;

export interface JudgeFacts {
  /** Its model, with a number if another judge has the same. */
  judge: string;
  spec: NamedModel;
  /** The share of pairs whose verdict is the same in both orders. */
  orderConsistency: number | null;
  /** In US dollars, with no reply from the cache. Null where a price or a count is unknown. */
  costPer1000: number | null;
  /** The median of its calls, each as it was timed when it was made. */
  latencyMs: number | null;
  /** Why it could not start, why it stopped, or its first failure on a row. */
  error: RowError | null;
}

export interface JudgeResult extends JudgeFacts, LabelScore {
  /** Null for the best judge itself, and without a verdict. */
  gap: Gap | null;
}

export interface JuryResult extends LabelScore {
  kind: "majority" | "weighted";
  /** From all the labels. The scores are cross-fitted: no row's label sets its own weights. */
  members: { judge: string; weight: number }[];
  costPer1000: number | null;
  gap: Gap;
}

export interface Ranking {
  /** The best first: by the labels that each agreed with, so that a failure never helps. */
  judges: JudgeResult[];
  recommended: string | null;
  /** The judges that the recommended one is not shown to beat. */
  withinNoise: string[];
  /** The cheapest judge that is shown to be within `margin` of the recommended one. */
  cheaper: string | null;
  margin: number;
  juries: JuryResult[];
}

export interface JudgesReport extends Ranking {
  format: typeof JUDGES_FORMAT;
  dataset: string;
  mode: ModeName;
  /** The labelled rows that the figures are about. */
  labels: number;
  /** Unless it is complete, nothing is recommended. One judge's failure leaves it complete. */
  state: "complete" | "cancelled" | "stopped";
  error: RowError | null;
  /** The lines of a suite that use the result. Null where nothing is recommended. */
  suite: string | null;
  /** What this comparison itself spent. */
  spending: Spending;
  notices: string[];
}

export function costsLess(
  { costPer1000: own }: JudgeFacts,
  { costPer1000: other }: JudgeFacts,
): boolean {
  return own !== null && other !== null && own < other * (1 - LEAST_SAVING);
}
