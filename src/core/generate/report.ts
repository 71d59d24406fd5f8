import type { JsonObject } from "../json";
import type { RowError } from "../runs/verdict";
import type { Spending } from "../spending/amounts";

export const GENERATION_FORMAT = 1;

/** Enough for a third of them to test an edit. */
export const DEFAULT_ROWS = 60;
/** For more rows like one row, or for one failure. */
export const DEFAULT_MORE_ROWS = 10;
export const MOST_ROWS = 1000;

export const GENERATED_TAG = "generated";

export interface GeneratedRule {
  /** Names its statement or check, and tags the rows that test it. */
  id: string;
  /** What is true of a good answer. */
  text: string;
  /** It holds for every answer, and not only for some inputs. */
  always: boolean;
  /** A free check, as a suite writes it. Without one, the rule is a rubric statement. */
  check: JsonObject | null;
}

export interface GeneratedRow {
  /** Made from its first values. */
  id: string;
  /** By the name of each variable. There is never an answer among them. */
  values: JsonObject;
  tags: string[];
}

/** What the author reviews, and what is then written. */
export interface Draft {
  purpose: string;
  /** Empty where the rows join a suite that is already there. */
  rules: GeneratedRule[];
  rows: GeneratedRow[];
}

export interface GenerationReport extends Draft {
  format: typeof GENERATION_FORMAT;
  state: "complete" | "cancelled" | "stopped";
  error: RowError | null;
  writer: string;
  /** How many rows were asked for. */
  wanted: number;
  kinds: string[];
  dropped: { duplicates: number; unfit: number };
  spending: Spending;
  notices: string[];
}

/** A file that saving a draft writes. */
export interface GeneratedFile {
  kind: "dataset" | "suite";
  path: string;
  /** Null for a new file. */
  before: string | null;
  after: string;
}

export type PublishedGeneration = GenerationReport & {
  dataset: string;
  /** Null where the dataset keeps the suite that it has. */
  suite: string | null;
  written: boolean;
};

export function publishedGeneration(
  report: GenerationReport,
  { datasetPath, suite }: { datasetPath: string; suite?: { path: string } },
  written: boolean,
): PublishedGeneration {
  return { ...report, dataset: datasetPath, suite: suite?.path ?? null, written };
}
