import type * as z from "zod";
import type { CheckResult } from "../checks/check";
import type { Row, RowContent } from "../datasets/row";
import type { JsonObject } from "../json";
import type { ModelRequest } from "../models/model";
import type { Findings, Place, RowError, Verdict, Winner } from "../runs/verdict";
import type { Scale } from "../scale";
import type { LeaderboardEntry } from "../stats/leaderboard";
import type { GameResult } from "../stats/standings";
import type { RevisedPreset } from "./anchors";
import type { FindingsReader } from "./findings";
import type { ReplyFormat } from "./reply-format";
import type { CommonSettings, Criterion } from "./settings";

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
  /** Why the row is more work than the mode takes on. Nothing else is asked about such a row. */
  overLimit?(row: RowContent): RowError | undefined;
  /** Whether `checks`, `freeFindings` and `verdict` may take long, and so need another thread. */
  isHeavy?(row: RowContent): boolean;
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

/**
 * What a row's verdict is.
 * - `score`: one answer has a score on a scale, and passes or fails.
 * - `winner`: A, B or a tie. Labels name a winner too, and a mean is B's win rate.
 * - `place`: where the candidate finished among several answers. A mean is its win rate.
 */
export type VerdictKind = "score" | "winner" | "place";

/** What must be known of a suite to tell which rows fit. Without a judge, a row needs no input. */
export type Hints<Own = object> = Own & { unjudged?: boolean };

/** Which rows a mode takes. */
export interface RowRules<Own> {
  /** Of the modes that suit a dataset, the one with the highest priority is inferred. */
  priority: number;
  /** Whether the row speaks for this mode, when none is named. */
  suits(row: RowContent, suite: Hints<Own>): boolean;
  /** Whether a row that does not suit the mode is no vote against it either. */
  neutral?(row: RowContent): boolean;
  /** The fields without which a row cannot be judged. */
  requires: (keyof RowContent)[];
  /** Why a row that has those fields still cannot be judged, with the cure. */
  objection?(row: RowContent, suite: Hints<Own>): string | undefined;
  /** What the author should know of a row that is judged all the same. */
  warning?(row: RowContent): string | undefined;
  /** Reads the row as a whole chat. A target is then played the user's turns one after another. */
  asChat?(row: Row): RowContent;
  /** What a program or a service must return as a target. Default: `output`. */
  fromTarget?: TargetField[];
  /** A row's fields in a request to the REST service. Default: `ONE_ANSWER_FIELDS`. */
  requestFields?: z.ZodRawShape;
  /** What `overLimit` would say, where those fields show it before the row is read. */
  requestOverLimit?(fields: JsonObject): RowError | undefined;
}

export type TargetField = "output" | "contexts" | "steps";

/** What a mode scores. */
export interface CriteriaRules<Own> {
  /**
   * - `grades`: the judge gives each a number on its scale.
   * - `ratios`: some are computed from many yes-or-no verdicts.
   * - `statements`: they are the rubric's statements, each met or not. A mean is a share of rows.
   */
  kind: "grades" | "ratios" | "statements";
  defaults: string[];
  /** Descriptions of the mode's own criteria, by name. */
  presets?: Record<string, string>;
  /** The same under `promptVersion: 2`, for those that the judge grades. */
  revised?: Record<string, RevisedPreset>;
  /** The scale of a criterion that is not graded, and so is not on the suite's. */
  scaleOf?(criterion: string): Scale | undefined;
  /** Takes the place of the suite's criteria. */
  from?(settings: Own): Criterion[];
  /** Normalised. Default: 7 on 1 to 10. */
  passMark?: number;
}

/**
 * A mode's own keys in a suite. Clients of the REST service may set them all, so none may hold an
 * address, a path, a template or a command.
 */
export interface SuiteRules<Keys extends z.ZodRawShape, Own> {
  keys: Keys;
  /** They become part of the fingerprint, so what the suite leaves unsaid must stay undefined. */
  settings(suite: z.infer<z.ZodObject<Keys>>): Own;
  /** The keys to suggest for an unknown one at `path`, which starts with one of `keys`. */
  keysAt?(path: PropertyKey[]): string[];
}

/** One of a row's answers, which an audit of the judge reads and alters. */
export interface Slot {
  side?: "a" | "b";
  /** Another row's answer comes without that row's steps. */
  keepsSteps?: true;
  read(row: RowContent): string;
  write(row: RowContent, answer: string): RowContent;
}

/** Where a row that has several answers keeps them. */
export interface Answers {
  /** The candidate, or in a pair the answer on `side`. */
  slot(side: "a" | "b"): Slot;
  /** The answers to show beside the candidate. Absent where the judge sees one at a time. */
  rivals?: (row: RowContent) => (string | undefined)[];
}

/** What a run's summary has in some modes only. */
export interface ModeSummary {
  wins?: Record<Winner, number>;
  leaderboard?: LeaderboardEntry[];
  /** The outputs that the scores are about: one, unless rows end in different names. */
  candidates?: string[];
}

/**
 * All that differs from one way of judging to the next. `Keys` are its keys in a suite, `Own` the
 * settings that they make, and `Found` its findings.
 */
export interface Mode<
  Name extends string = string,
  Keys extends z.ZodRawShape = z.ZodRawShape,
  Own = object,
  Found extends Findings = Findings,
> {
  name: Name;
  /**
   * Raise this with any change to what the judge is told under the same settings: runs of two
   * versions do not compare. The suite's key of this name chooses among prompts, and is a setting.
   */
  promptVersion: number;
  verdictKind: VerdictKind;
  rows: RowRules<Own>;
  criteria: CriteriaRules<Own>;
  /** For a mode that takes either, the rules that hold once the settings have a `rubric`. */
  rubricCriteria?: CriteriaRules<Own>;
  suite?: SuiteRules<Keys, Own>;
  prepare(settings: CommonSettings & Own): Judging;
  /** Default: one answer, in `output`. */
  answers?(settings: Own): Answers;
  findings?: FindingsReader<Found>;
  summarise?(scored: { winner?: Winner; place?: Place; games?: GameResult[] }[]): ModeSummary;
}

/** Keeps the exact types of what a mode says, from which the list of modes derives its own. */
export function defineMode<
  Name extends string,
  Kind extends VerdictKind,
  Keys extends z.ZodRawShape = Record<never, never>,
  Own = object,
  Found extends Findings & { mode: Name } = never,
>(mode: Mode<Name, Keys, Own, Found> & { verdictKind: Kind }): typeof mode {
  return mode;
}

/** Whether a row holds several answers, which the judge weighs against each other. */
export function comparesAnswers({ verdictKind }: Mode): boolean {
  return verdictKind !== "score";
}

/** Whether the criteria grade the text of one answer, and so could grade any other text too. */
export function gradesText({ verdictKind, criteria, rows }: Mode): boolean {
  return verdictKind === "score" && criteria.kind === "grades" && !rows.fromTarget;
}

/** Whether the mode judges tool calls, and so needs no answer. */
export function judgesSteps({ rows }: Mode): boolean {
  return rows.fromTarget?.includes("steps") ?? false;
}

/** Whether the mode judges every turn of a chat, and not one answer. */
export function judgesChats({ rows }: Mode): boolean {
  return rows.asChat !== undefined;
}

export function criteriaRules(mode: Mode, { rubric }: { rubric?: unknown }): Mode["criteria"] {
  return (rubric !== undefined && mode.rubricCriteria) || mode.criteria;
}

export function slotAt(field: "output" | "output_a" | "output_b"): Slot {
  return { read: (row) => row[field] ?? "", write: (row, answer) => ({ ...row, [field]: answer }) };
}

export function candidateOf(row: RowContent, judging: Judging): string | undefined {
  return judging.candidate ? judging.candidate(row) : row.output;
}
