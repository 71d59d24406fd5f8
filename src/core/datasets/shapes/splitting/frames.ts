import { isObject } from "../../../json";
import type { GoodRecord, RawRecord } from "../../formats/record";
import { isList, isTextList } from "../reading/values";
import { partOf, refusal } from "./parts";

/** The rows of a table that pandas wrote with orient="split" or orient="index". */
export function fromFrame(record: GoodRecord): RawRecord[] | undefined {
  return fromSplit(record) ?? fromIndex(record);
}

function fromSplit(record: GoodRecord): RawRecord[] | undefined {
  const { columns, data } = record.fields;
  const fits = Object.keys(record.fields).every((key) =>
    ["columns", "index", "data"].includes(key),
  );
  if (!fits || !isTextList(columns) || !isList(data) || !data.every(isList)) return undefined;
  const repeated = columns.find((name, at) => columns.indexOf(name) !== at);
  if (repeated !== undefined) {
    return [refusal(record, `Two columns are named "${repeated}". Rename one.`)];
  }
  return data.map((cells, index) => {
    const fields = Object.fromEntries(columns.map((name, at) => [name, cells[at]]));
    const part = partOf(record, ["data", index], fields);
    if (cells.length === columns.length || !("fields" in part)) return part;
    return refusal(part, `This row needs one value for each of the ${columns.length} columns.`);
  });
}

function fromIndex(record: GoodRecord): RawRecord[] | undefined {
  const rows = Object.entries(record.fields);
  if (rows.length === 0 || !rows.every(([key, row]) => /^\d+$/.test(key) && isObject(row))) {
    return undefined;
  }
  // An object sorts its numeric keys, whatever their order in the file.
  return rows.map(([key, row]) => partOf(record, [key], row)).sort((a, b) => a.line - b.line);
}
