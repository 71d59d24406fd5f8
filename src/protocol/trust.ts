// What the panel's page needs to label rows, and to say how far the judge can be trusted.

import type { RowContent } from "../core/datasets/row";
import type { LabelValue } from "../core/trust/calibration/label-lines";
import type {
  CalibrationReport,
  JudgeAgreement,
  LabelSource,
  RowLabel,
} from "../core/trust/calibration/report";

export type { LabelValue };
export type { QueueName, VerdictClass } from "../core/trust/calibration/report";
export * from "../core/trust/calibration/label-wording";
export * from "../core/trust/calibration/wording";
export { describeLengthControlled } from "../core/trust/bias/wording";

export interface ShownLabel extends Pick<RowLabel, "value" | "note" | "stale" | "taught"> {
  source: LabelSource;
  /** Null for a stale label, and for a row without a score. */
  agrees: boolean | null;
}

/** Its confusion matrix holds no ids, so that its size does not follow the dataset's. */
export interface ShownCalibration extends Pick<
  CalibrationReport,
  "agreement" | "corrected" | "jury" | "notices"
> {
  counts: number[][];
}

export type LabelsState =
  | { status: "no-file" | "waiting" | "none" }
  | { status: "failed"; message: string }
  | ({ status: "read" } & ShownCalibration);

export interface ShownJudges {
  /** Without its rows, which the list gives. */
  agreement: JudgeAgreement;
  counts: number[][];
  headline: string;
}

/** The next row of a queue. It holds nothing of the verdict, nor of who wrote the answers. */
export interface RowToLabel {
  id: string;
  content: Omit<RowContent, "label" | "model" | "model_a" | "model_b">;
  /** In ranking, the output that the label is about. */
  candidate?: string;
  /** The rows in the queue, this one included. */
  left: number;
  /** The random labels that the corrected rate still needs, if there can be one. */
  needed?: number;
}
