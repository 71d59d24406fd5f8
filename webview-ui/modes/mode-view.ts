import type { ComponentChildren, FunctionComponent } from "preact";
import type {
  Assessment,
  Criterion,
  JudgingSettings,
  RowRecord,
  Winner,
} from "../../src/protocol/results";
import type { Tone } from "../components/icon";

export type Grade = Pick<Assessment, "score" | "pass" | "place"> & { winner?: Winner };

/** A row's outcome at a glance. */
export interface Badge {
  icon: string;
  tone: Tone;
  text: string;
  /** What the icon says, where the text does not. */
  meaning?: string;
}

/** All that the panel shows differently from one mode to the next. */
export interface ModeView {
  MainFigure: FunctionComponent;
  Distribution: FunctionComponent;
  /** Stands under the headline. */
  Overview?: FunctionComponent;
  /** The answers that were judged, with what the mode found in them. */
  Answers: FunctionComponent<{ record: RowRecord }>;
  /** The parts of a row that `Answers` shows, and the rest of the detail leaves out. */
  shows?: ("contexts" | "steps" | "reasons")[];
  describePass: (settings: JudgingSettings) => string;
  badge: (grade: Grade, settings: JudgingSettings) => Badge;
  /** What the summary calls a criterion. Default: its name. */
  titleOf?: (criterion: Criterion) => string;
  /** How a mean is written: a criterion's, or a tag's on the run's scale. */
  meanOf: (of: Pick<Criterion, "scale">) => { format: (score: number) => string; unit: string };
  /** A criterion's score in one verdict. */
  scoreOf: (criterion: Criterion, scored: Assessment["criteria"][string]) => ComponentChildren;
  describeSamples: (scores: number[], spread: number, settings: JudgingSettings) => string;
}
