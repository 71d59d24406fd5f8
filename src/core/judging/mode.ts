import type { CheckResult } from "../checks/check";
import type { RowContent } from "../datasets/row";
import type { ModelRequest } from "../models/model";
import type { RubricSettings } from "../modes/rubric/suite-keys";
import type { Verdict } from "../runs/verdict";
import type { Scale } from "../scale";
import type { JudgingSettings, ModeName } from "../suite/settings";
import type { ReplyFormat } from "./reply-format";
import type { Criterion } from "./settings";

/** One request that a row needs. It is asked once for each sample. */
export interface Question<Reply> {
  title: string;
  request: ModelRequest;
  format: ReplyFormat<Reply>;
  heuristicReply: () => Reply;
}

/** A sample in which every question got a valid reply, in the order of the questions. */
export interface Sample<Reply> {
  number: number;
  replies: Reply[];
  /** The models that gave them. */
  judges: string[];
}

export function judgesOf(samples: Sample<unknown>[]): string[] {
  return [...new Set(samples.flatMap(({ judges }) => judges))];
}

/** The row offers nothing to score, which is neither a failure nor an error. */
export interface NotApplicable {
  notApplicable: string;
}

/** An answer of a row. Only ranking names them. */
export interface NamedAnswer {
  name?: string;
  text: string;
}

/** A mode, set up for one run. `checks` holds the results of all the row's checks. */
export interface Judging<Reply = unknown> {
  questions(row: RowContent, checks: CheckResult[]): Question<Reply>[];
  /** There is always at least one sample. */
  verdict(
    row: RowContent,
    samples: Sample<Reply>[],
    checks: CheckResult[],
  ): Verdict | NotApplicable;
  /** The answer under test, which metrics measure. Default: `output`. */
  candidate?(row: RowContent): string | undefined;
  /**
   * The answers that checks apply to. Default: the candidate. Where they have names, a failed
   * check does not fail the row: it is the mode that must make it count.
   */
  checkedAnswers?(row: RowContent): NamedAnswer[];
  /** Whether the row has no questions, and so is scored by its checks. */
  checksSuffice?(row: RowContent): boolean;
  /** The mode's own free checks. A row that fails one scores 0. */
  checks?(row: RowContent): CheckResult[];
  /** What is known without a judge, for a row that none is asked about. */
  freeFindings?(row: RowContent): Verdict["findings"];
  /**
   * How many of the `left` samples to draw next, given those that have succeeded; 0 stops.
   * Default: all at once.
   */
  nextSamples?(row: RowContent, samples: Sample<Reply>[], left: number): number;
}

/** What a suite says that bears on which rows fit a mode. */
export interface SuiteHints {
  mode?: ModeName;
  rubric?: readonly unknown[];
  ranking?: { candidate?: string };
  /** No judge is asked, so a row needs no input. */
  unjudged?: boolean;
}

export interface Mode {
  name: ModeName;
  /** Raise this with any change to what the judge is told: runs of two versions do not compare. */
  promptVersion: number;
  defaultCriteria: string[];
  /** Normalised. Default: 7 on 1 to 10. */
  defaultPassMark?: number;
  /** Descriptions of the mode's own criteria, by name. */
  presets?: Record<string, string>;
  /** The scale of a criterion that is not graded, and so is not on the suite's. */
  scaleOf?(criterion: string): Scale | undefined;
  /** Takes the place of the suite's criteria. */
  criteriaFrom?(settings: RubricSettings): Criterion[];
  /** The fields without which a row cannot be judged. */
  requires: (keyof RowContent)[];
  /** Why a row that has those fields still cannot be judged, with the cure. */
  objection?(row: RowContent, suite: SuiteHints): string | undefined;
  /** Whether the row speaks for this mode, when none is named. */
  suits(row: RowContent, suite: SuiteHints): boolean;
  prepare(settings: JudgingSettings): Judging;
}

export function candidateOf(row: RowContent, judging: Judging): string | undefined {
  return judging.candidate ? judging.candidate(row) : row.output;
}
