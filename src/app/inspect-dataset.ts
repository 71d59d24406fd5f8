import type { Notify } from "../core/datasets/formats/record";
import type { Ambiguity, Mapping } from "../core/datasets/mapping";
import { RowChecker } from "../core/datasets/problems";
import { readDataset } from "../core/datasets/read-dataset";
import type { DatasetEntry, DatasetSource } from "../core/datasets/row";
import { datasetFingerprint, surveyDataset, type SurveyedRow } from "../core/datasets/survey";
import { surveyNotices, unmatchedPath } from "../core/datasets/survey-notices";
import type { SuiteHints } from "../core/modes/mode";
import type { Problem } from "../core/problem";
import type { ModeName } from "../core/suite/settings";
import { inTimeSlices } from "../engine/time-slices";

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
  hasOutputs: boolean;
}

export function entriesOf(source: DatasetSource, notify?: Notify): AsyncGenerator<DatasetEntry> {
  return inTimeSlices(readDataset(source, notify));
}

/** How a dataset would be judged, and all that is wrong with it. */
export async function inspectDataset(
  source: DatasetSource,
  suite: SuiteHints = {},
): Promise<Inspection> {
  const notices = new Set<string>();
  const survey = await surveyDataset(
    entriesOf(source, (notice) => notices.add(notice)),
    suite,
  );
  const checker = new RowChecker(survey);
  const slip = unmatchedPath(survey, source.fields);
  const problems: Problem[] = slip ? [{ line: 1, severity: "error", message: slip }] : [];
  for await (const entry of entriesOf(source)) problems.push(...checker.problemsOf(entry));
  const { mode, rows, mapping, ambiguous, hasOutputs } = survey;
  return {
    mode: mode.name,
    rows,
    problems,
    mapping,
    notices: [...notices, ...surveyNotices(survey)],
    fingerprint: datasetFingerprint(rows),
    ambiguity: ambiguous?.ambiguity,
    hasOutputs,
  };
}
