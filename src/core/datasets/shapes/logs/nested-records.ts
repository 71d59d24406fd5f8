import { isObject, type JsonObject } from "../../../json";
import type { GoodRecord, RawRecord } from "../../formats/record";
import { meaningOf } from "../reading/names";
import { isList, keyOf, listOf } from "../reading/values";
import { partOf } from "../splitting/parts";
import { readEntry } from "./log-shapes";
import { attributesIn } from "./otel-values";

/** The names of OTLP's three levels, for traces and for logs. Tempo calls the first `batches`. */
const OTLP_ROOTS = ["resourceSpans", "resource_spans", "batches", "resourceLogs", "resource_logs"];
const OTLP_SCOPES = ["scope_spans", "instrumentation_library_spans", "scope_logs"];
const OTLP_RECORDS = ["spans", "log_records"];
/** The lists in which an API's page, a trace or a run holds its records. */
const LISTS = ["observations", "child_runs", "runs", "spans", "data"];

/** The records of a log that a record holds, each at its own lines. Undefined if it holds none. */
export function nestedRecords(record: GoodRecord): RawRecord[] | undefined {
  const { fields } = record;
  const root = OTLP_ROOTS.find((name) => isList(fields[name]));
  if (root && (root !== "batches" || keyOf(listOf(fields.batches)[0], ...OTLP_SCOPES))) {
    return [[root], OTLP_SCOPES, OTLP_RECORDS]
      .reduce((level, names) => level.flatMap((one) => itemsOf(one, names)), [
        record,
      ] as RawRecord[])
      .map(withPlainAttributes);
  }
  if (isList(fields.resourceMetrics)) return [];

  const key = LISTS.find((name) => isEntry(listOf(fields[name])[0]) && isList(fields[name]));
  if (key === undefined) return undefined;
  const isOwnEntry = isEntry(fields);
  // An author's own row may keep its trace beside it.
  if (!isOwnEntry && Object.keys(fields).some((name) => meaningOf(name)?.field === "input")) {
    return undefined;
  }
  const inner = itemsOf(record, [key]).flatMap(
    (one) => ("fields" in one && nestedRecords(one)) || one,
  );
  // Langfuse's download of one trace has it beside its observations.
  const outer = isEntry(fields.trace)
    ? partOf(record, ["trace"], fields.trace)
    : isOwnEntry && record;
  if (!outer || !("fields" in outer)) return inner;
  const { [key]: listed, ...own } = outer.fields;
  return [{ ...outer, fields: own }, ...inner];
}

function isEntry(value: unknown): value is JsonObject {
  return isObject(value) && readEntry(value) !== undefined;
}

function itemsOf(record: RawRecord, names: string[]): RawRecord[] {
  if (!("fields" in record)) return [record];
  const key = keyOf(record.fields, ...names);
  if (key === undefined) return [];
  return listOf(record.fields[key]).map((item, at) => partOf(record, [key, at], item));
}

/** So that a suite's path, such as `attributes.app.topic`, leads to a value. */
function withPlainAttributes(record: RawRecord): RawRecord {
  if (!("fields" in record)) return record;
  const attributes = attributesIn(record.fields.attributes);
  return { ...record, fields: { ...record.fields, attributes } };
}
