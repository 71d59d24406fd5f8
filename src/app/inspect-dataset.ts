import { problemsOf } from "../core/datasets/problems";
import { readDataset } from "../core/datasets/read-dataset";
import type { DatasetEntry, DatasetSource, RowPlace } from "../core/datasets/row";
import { surveyDataset } from "../core/datasets/survey";
import type { Problem } from "../core/problem";
import type { ModeName } from "../core/suite/settings";
import { inTimeSlices } from "../engine/time-slices";

export interface Inspection {
  mode: ModeName;
  rows: RowPlace[];
  problems: Problem[];
}

export function entriesOf(source: DatasetSource): AsyncGenerator<DatasetEntry> {
  return inTimeSlices(readDataset(source));
}

/** How a dataset would be judged, and all that is wrong with it. */
export async function inspectDataset(source: DatasetSource, named?: ModeName): Promise<Inspection> {
  const { mode, rows } = await surveyDataset(entriesOf(source), named);
  const problems: Problem[] = [];
  for await (const entry of entriesOf(source)) problems.push(...problemsOf(entry, mode));
  return { mode: mode.name, rows, problems };
}
