import { isObject, type JsonObject } from "../../../json";
import type { GoodRecord, RawRecord } from "../../formats/record";
import { meaningOf } from "../reading/names";
import { isList } from "../reading/values";
import { partOf } from "./parts";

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
