import { isObject, type JsonObject } from "../../../json";
import { FIELD_NAMES, type FieldMap, type FieldName } from "../../mapping";
import { splitDeepEvalCell } from "../deepeval";
import { structured } from "./literal";
import { readTurns } from "./messages";
import { matchedName, meaningOf } from "./names";
import { isList, isTextList } from "./values";

/** What a cell may spell, by its field. The cells of all other fields are text. */
const SPELLS: Partial<Record<FieldName, (value: unknown, column: string) => boolean>> = {
  input: (value) => readTurns(value) !== undefined,
  // `[1, 2]` and `[]` are more likely the right answer than a list of right answers.
  reference: (value, column) => isTextList(value) && (value.length > 0 || /s$/i.test(column)),
  contexts: isList,
  tags: isList,
  steps: isList,
  expected_steps: isList,
  outputs: (value) => isList(value) || isObject(value),
};

/** Turns the cells that hold lists into lists, so that a table's row reads like any other. */
export function decodeCells(cells: JsonObject, map: FieldMap | undefined): JsonObject {
  let decoded = cells;
  for (const column of Object.keys(cells)) {
    const field = mappedField(column, map) ?? meaningOf(column)?.field;
    const spells = field && SPELLS[field];
    if (!spells) continue;
    const cell = cells[column];
    let value = structured(cell);
    if (value === cell && field === "contexts") value = splitDeepEvalCell(cell, cells);
    if (value === cell && field === "tags" && /s$/i.test(column)) value = splitTags(cell);
    if (value !== cell && spells(value, column)) decoded = { ...decoded, [column]: value };
  }
  return decoded;
}

function splitTags(cell: unknown): unknown {
  if (typeof cell !== "string" || !/[,;]/.test(cell)) return cell;
  return cell
    .split(/[,;]/)
    .map((tag) => tag.trim())
    .filter((tag) => tag !== "");
}

function mappedField(column: string, map: FieldMap | undefined): FieldName | undefined {
  if (!map) return undefined;
  return FIELD_NAMES.find((field) => {
    const path = map[field];
    return path !== undefined && matchedName(path) === matchedName(column);
  });
}
