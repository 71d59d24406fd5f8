import { basename } from "node:path";
import type { Notify } from "../../core/datasets/formats/record";
import type { Ambiguity, Mapping } from "../../core/datasets/mapping";
import { RowChecker } from "../../core/datasets/problems";
import { readDataset } from "../../core/datasets/read-dataset";
import type { DatasetEntry, DatasetSource } from "../../core/datasets/row";
import {
  datasetFingerprint,
  type Survey,
  surveyDataset,
  type SurveyedRow,
} from "../../core/datasets/survey";
import { surveyNotices, unmatchedPath } from "../../core/datasets/survey-notices";
import {
  type MainField,
  unknownColumnsAdvice,
  unknownFields,
} from "../../core/datasets/unknown-columns";
import type { ReadImage } from "../../core/images/hold-image";
import { canonicalJson } from "../../core/json";
import type { ModeName, SuiteHints } from "../../core/modes/modes";
import type { Problem } from "../../core/problem";
import type { SuiteLayers } from "../../core/suite/resolve";
import { inTimeSlices } from "../../engine/time-slices";
import { readerBeside } from "../images/image-reader";
import { suitePathFor } from "../plan/suite-files";
import { filesBeside } from "../plan/project-files";
import { sizeChecker } from "./row-sizes";

export interface Inspection {
  mode: ModeName;
  rows: SurveyedRow[];
  problems: Problem[];
  mapping: Mapping;
  /** What the user should know about how the file was read. */
  notices: string[];
  fingerprint: string;
  /** The question that most rows leave open. */
  ambiguity?: Ambiguity;
  /** What there is nothing to judge without, and a column of another name may hold. */
  unknown: MainField[];
  hasOutputs: boolean;
  /** Its rows then change with those files, so its reading is not kept. */
  namesImageFiles: boolean;
  /** The same for the files that a promptfoo config names: each path, or a glob's fixed start. */
  configFiles: string[];
  kept?: KeptReading;
}

export function entriesOf(source: DatasetSource, notify?: Notify): AsyncGenerator<DatasetEntry> {
  return inTimeSlices(
    readDataset({ readImage: readerBeside(source), files: filesBeside(source), ...source }, notify),
  );
}

interface InspectOptions {
  /** Holds the rows in memory. */
  keep?: boolean;
  /** With these, a row that a run would refuse as too large is a problem too. */
  layers?: SuiteLayers;
}

/** How a dataset would be judged, and all that is wrong with it. */
export async function inspectDataset(
  source: DatasetSource,
  suite: SuiteHints = {},
  { keep = false, layers }: InspectOptions = {},
): Promise<Inspection> {
  const notices = new Set<string>();
  const named = new Set<string>();
  const read = readerBeside(source);
  const readImage: ReadImage | undefined = read && ((path) => (named.add(path), read(path)));
  const configFiles = new Set<string>();
  const files = filesBeside(source, (path) => configFiles.add(path));
  const reading = entriesOf({ readImage, files, ...source }, (notice) => notices.add(notice));
  const entries = keep ? await gather(reading) : undefined;
  const survey = await surveyDataset(entries ? inTimeSlices(entries) : reading, suite);
  const checker = new RowChecker(survey);
  const sizeProblems = layers && sizeChecker(layers, survey.mode);
  const slip = unmatchedPath(survey, source.fields);
  const problems: Problem[] = slip ? [{ line: 1, severity: "error", message: slip }] : [];
  for await (const entry of entries ? inTimeSlices(entries) : entriesOf(source)) {
    problems.push(...checker.problemsOf(entry), ...(sizeProblems?.(entry) ?? []));
  }
  const { mode, rows, mapping, ambiguous, hasOutputs } = survey;
  const fingerprint = datasetFingerprint(rows);
  const manner = mannerOf(source, suite);
  const hasTarget = layers?.suite?.target !== undefined;
  const unknown = hasTarget ? [] : unknownFields(survey);
  // Rows that have their questions are often meant for a prompt.
  const advice = unknown.includes("input") && !hasOutputs ? [columnsAdvice(source, survey)] : [];
  return {
    mode: mode.name,
    rows,
    problems,
    mapping,
    notices: [...notices, ...advice, ...surveyNotices(survey)],
    fingerprint,
    ambiguity: ambiguous?.ambiguity,
    unknown,
    hasOutputs,
    namesImageFiles: named.size > 0,
    configFiles: [...configFiles],
    ...(entries &&
      named.size + configFiles.size === 0 && {
        kept: { manner, entries, survey, notices: [...notices], fingerprint },
      }),
  };
}

export function columnsAdvice(
  { name, path }: DatasetSource,
  survey: Survey,
  suitePath?: string,
): string {
  const suite = suitePath ?? (path && suitePathFor(path));
  return unknownColumnsAdvice(survey, name, suite ? basename(suite) : "the suite");
}

async function gather(reading: AsyncIterable<DatasetEntry>): Promise<DatasetEntry[]> {
  const entries: DatasetEntry[] = [];
  for await (const entry of reading) entries.push(entry);
  return entries;
}

/**
 * All that one reading of a dataset found. Whoever knows that the text is still the same can
 * hand it to a plan, so that judging one row does not wait for all the others to be read.
 */
export interface KeptReading {
  /** How the text was read. A plan that would read it in another way does so. */
  manner: string;
  entries: DatasetEntry[];
  survey: Survey;
  /** The reader's own. */
  notices: string[];
  fingerprint: string;
}

export function mannerOf({ name, fields = {}, sheet }: DatasetSource, suite: SuiteHints): string {
  return canonicalJson([name, fields, suite, sheet]);
}
