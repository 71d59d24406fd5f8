// An HTML report before it is markup: a document, with what only a page can show. All of it is plain text.

import type { VariantsPlot } from "../../view-models/variants-plot";
import type { Bar, Block } from "../document";

export interface Page {
  document: Block[];
  /** Colours the answer. */
  tone?: Tone;
  charts: Chart[];
  diffs: Diff[];
  rows: ListedRow[];
}

export type Tone = "good" | "bad" | "warn" | "plain";

export type Chart = { title: string } & (
  | {
      kind: "histogram";
      bands: { label: string; count: number }[];
      /** Labels at shares of the width. */
      ticks: { at: number; text: string; marked?: boolean }[];
    }
  | { kind: "bars"; bars: (Bar & { name: string; text: string; tone?: Tone })[] }
  | { kind: "plot"; plot: VariantsPlot; legend: string[] }
);

export interface Diff {
  title: string;
  before: string;
  after: string;
}

/** A row in the list that the page's script searches and filters. */
export interface ListedRow {
  line: number;
  input: string;
  /** What the closed row shows, in place of each answer's result and the first one's reason. */
  results?: Result[];
  reason?: string;
  /** The names of the filters that it passes. */
  filters: Filter[];
  tags: string[];
  /** Its gate, in a report of several. */
  suite?: string;
  /** One for each run. */
  answers: ListedAnswer[];
  /** Set where the second answer is a later version of the first. */
  diff?: true;
}

export interface Result {
  text: string;
  tone: Tone;
}

export interface ListedAnswer {
  /** Absent in a report of one run. */
  name?: string;
  result: Result;
  /** Such as "Answer" or "Turn 4". */
  title: string;
  text: string;
  reason: string;
  /** Further texts, such as the reference and each criterion's reason. */
  details: NamedText[];
}

export interface NamedText {
  name: string;
  text: string;
}

/** In the order in which they are offered. */
export const FILTERS = [
  "Variants disagree",
  "Named by the gate",
  "Worse",
  "Better",
  "Not compared",
  "Failed",
  "Errors",
  "Passed",
  "Failed a check",
  "Warned",
  "Flaky",
  "Jury split",
] as const;

export type Filter = (typeof FILTERS)[number];

/** The elements through which the page's script finds its rows, and its place. */
export const DATA_ID = "row-data";
export const LIST_ID = "rows";
