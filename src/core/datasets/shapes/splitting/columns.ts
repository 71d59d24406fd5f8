import { isObject, type JsonObject } from "../../../json";
import type { GoodRecord, RawRecord } from "../../formats/record";
import { meaningOf } from "../reading/names";
import { isList, isTextList } from "../reading/values";
import { partOf, refusal } from "./parts";

/** A list for each field, as Ragas takes them; or an object by row number, as pandas writes them. */
export function fromColumns(record: GoodRecord): RawRecord[] | undefined {
  const names = Object.keys(record.fields);
  const inputName = names.find((name) => meaningOf(name)?.field === "input");
  if (inputName === undefined || names.length < 2) return undefined;
  const inputs = record.fields[inputName];
  const places = Object.entries(asColumn(inputs) ?? {});
  const fits = names.every((name) => {
    const column = asColumn(record.fields[name]);
    return column && Object.keys(column).length === places.length;
  });
  if (!fits || places.length === 0 || places.some(([, input]) => typeof input !== "string")) {
    return undefined;
  }
  const columns = names.map((name) => [name, asColumn(record.fields[name]) ?? {}] as const);
  return places.map(([place]) => {
    const fields = Object.fromEntries(columns.map(([name, cells]) => [name, cells[place] ?? null]));
    return partOf(record, [inputName, isList(inputs) ? Number(place) : place], fields);
  });
}

function asColumn(value: unknown): JsonObject | undefined {
  if (isList(value)) return Object.fromEntries(value.entries());
  return isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key))
    ? value
    : undefined;
}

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
