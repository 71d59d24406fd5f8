import type { DatasetEntry, DatasetSource } from "../../core/datasets/row";
import { asText, isObject } from "../../core/json";
import { excerpt } from "../../core/text";
import { entriesOf } from "./inspect-dataset";

const ROWS_SAMPLED = 50;
const SAMPLES = 3;
const SAMPLE_LENGTH = 60;
const MOST_DEPTH = 3;

export interface Column {
  /** A name, or a path into an object. */
  path: string;
  /** The starts of its first few distinct values. */
  samples: string[];
}

/** The columns that have no meaning yet, as the first rows show them. */
export function unusedColumns(source: DatasetSource): Promise<Column[]> {
  return columnsOf(source, ({ mapping }) => mapping.unused);
}

export function allColumns(source: DatasetSource): Promise<Column[]> {
  return columnsOf(source, ({ fields }) => Object.keys(fields));
}

async function columnsOf(
  source: DatasetSource,
  namesIn: (entry: Exclude<DatasetEntry, { kind: "broken" }>) => string[],
): Promise<Column[]> {
  const columns = new Map<string, Set<string>>();
  function add(path: string, value: unknown, depth: number): void {
    const samples = columns.get(path) ?? new Set();
    columns.set(path, samples);
    const text = excerpt(asText(value ?? ""), SAMPLE_LENGTH);
    if (text !== "" && samples.size < SAMPLES) samples.add(text);
    if (!isObject(value) || depth === MOST_DEPTH) return;
    for (const [key, member] of Object.entries(value)) add(`${path}.${key}`, member, depth + 1);
  }

  let rows = 0;
  for await (const entry of entriesOf(source)) {
    if (entry.kind === "broken") continue;
    for (const name of namesIn(entry)) add(name, entry.fields[name], 1);
    if (++rows === ROWS_SAMPLED) break;
  }
  return Array.from(columns, ([path, samples]) => ({ path, samples: [...samples] }));
}
