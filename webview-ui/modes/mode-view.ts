import type { ComponentChildren, FunctionComponent } from "preact";
import type { Unit } from "../../src/protocol/comparison";
import type {
  Assessment,
  Criterion,
  FindingsOf,
  JudgingSettings,
  ModeName,
  RowRecord,
  VerdictKind,
  Winner,
} from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import type { Badge } from "../components/badge";

export type Grade = Pick<Assessment, "score" | "pass" | "place"> & { winner?: Winner };

/** All that the panel shows differently from one mode to the next. */
export interface ModeView<Kind extends VerdictKind = VerdictKind> {
  /** As in the mode itself, which the page cannot load without all its prompts and schemas. */
  verdictKind: Kind;

  /** For a mode that takes criteria or a rubric, the view of a run that has a rubric. */
  withRubric?: ModeView<Kind>;

  Distribution: FunctionComponent;
  /** Stands first in the breakdown. */
  Overview?: FunctionComponent;
  /** What explains the verdict, besides the criteria's reasons. It stands before the texts. */
  Findings?: FunctionComponent<{ record: RowRecord }>;
  /** The answers that were judged, with what the mode found in them. */
  Answers: FunctionComponent<{ record: RowRecord }>;
  /** The parts of a row that those two show, and the rest of the detail leaves out. */
  shows?: ("input" | "contexts" | "steps" | "reasons")[];
  /** One of the outputs that `repeats` draws. Default: its steps and its text. */
  Repeat?: FunctionComponent<Pick<RowRecord, "content" | "outcome">>;
  /** How a person is asked for a label. */
  labelling: {
    question: string;
    /** With nothing that the judge said of them. */
    Answers: FunctionComponent<RowToLabel>;
    /** What they are held to, beyond any references. */
    Standard?: FunctionComponent<RowToLabel>;
  };
  describePass: (settings: JudgingSettings) => string;
  badge: (grade: Grade, settings: JudgingSettings) => Badge;
  /** What the summary calls a criterion. Default: its name. */
  titleOf?: (criterion: Criterion) => string;
  /** What follows a mean of the summary, as in "/ 10". */
  describeUnit: (unit: Unit) => string;
  /** A criterion's score in one verdict. */
  scoreOf: (criterion: Criterion, scored: Assessment["criteria"][string]) => ComponentChildren;
  describeSamples: (scores: number[], spread: number, settings: JudgingSettings) => string;
}

/** What the mode found in a row, if the row has a verdict. */
export function findingsIn<Name extends ModeName>(
  { outcome }: Pick<RowRecord, "outcome">,
  mode: Name,
): FindingsOf<Name> | undefined {
  const findings = outcome.status === "scored" ? outcome.verdict.findings : undefined;
  return findings?.mode === mode ? (findings as FindingsOf<Name>) : undefined;
}
