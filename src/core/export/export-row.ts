import { FIELD_NAMES } from "../datasets/mapping";
import type { JsonObject } from "../json";
import type { RowRecord } from "../runs/run";
import { TARGET_FIGURES } from "../runs/target-figures";
import type { JudgingSettings } from "../suite/settings";
import { rowJson, type RowJson } from "./result-json";
import { shownScores, type ShownScores } from "./shown-scores";

export interface ExportedRow {
  /** The row's standard fields and its verdict. */
  result: RowJson & ShownScores;
  /** The dataset's other columns, under names that no result has. */
  columns: JsonObject;
}

/** Also those that only some rows have, so that a column has one name in all rows. */
const OWN_NAMES = new Set<string>([
  ...FIELD_NAMES,
  ...TARGET_FIGURES,
  ...["stepsInInput", "endedBy", "thinking", "chat", "test", "line", "status", "score", "pass"],
  ...["winner", "criteria", "feedback", "samples", "judges", "findings", "classes", "repeats"],
  ...["checkResults", "metrics", "warnings", "notes", "error", "reason"],
  ...["shownScore", "shownCriteria", "inapplicable"],
]);
const OWN_PARTS = /^(?:criteria|metrics|classes|shownCriteria)\./;
const PREFIXES = /^(?:dataset\.)+/;

/** A dataset's `score` becomes `dataset.score`, and its `dataset.score` then gives way in turn. */
function exportedName(name: string): string {
  const bare = name.replace(PREFIXES, "");
  return OWN_NAMES.has(bare) || OWN_PARTS.test(bare) ? `dataset.${name}` : name;
}

export function exportedRow(record: RowRecord, settings: JudgingSettings): ExportedRow {
  const columns = Object.entries(record.columns ?? {});
  return {
    result: { ...rowJson(record, record.content), ...shownScores(record.outcome, settings) },
    columns: Object.fromEntries(columns.map(([name, value]) => [exportedName(name), value])),
  };
}

export function exportedJson({ result, columns }: ExportedRow): RowJson {
  return { ...result, ...columns };
}
