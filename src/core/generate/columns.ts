// Where a generated row's values, id and tags stand in a dataset.

import { COLUMN_JOINER } from "../datasets/joined-columns";
import type { FieldMap, FieldName } from "../datasets/mapping";
import type { Row } from "../datasets/row";
import { meaningOf } from "../datasets/shapes/reading/names";
import { rootOf } from "../datasets/shapes/reading/values";
import type { JsonObject } from "../json";
import { variablesOf } from "../targets/variables";
import type { PromptVariables } from "./prompt-variables";
import type { GeneratedRow } from "./report";
import { mapValues, type Shape, shapeOfValue } from "./shapes";

export interface Columns {
  shapes: Record<string, Shape>;
  /** The column of each variable. */
  of: Record<string, string>;
  id?: string;
  tags?: string;
  /** Columns that stay empty. */
  empty: string[];
  /** What a new suite must say for the columns to be read as they are meant. */
  fields: FieldMap;
}

/**
 * A variable may have a name that means something in a dataset, such as `target` or `label`. The
 * suite then makes it part of the input, or gives that meaning to an empty column.
 */
export function newColumns({ shapes, inputFollows }: PromptVariables): Columns {
  const names = Object.keys(shapes);
  const meanings = names.map((name) => meaningOf(name)?.field);
  const fields: FieldMap = {};
  const own = (field: "id" | "tags"): string =>
    meanings.includes(field) ? (fields[field] = `case_${field}`) : field;
  const columns = {
    shapes,
    of: mapValues(shapes, (_, name) => name),
    id: own("id"),
    tags: own("tags"),
  };

  const isPlain =
    meanings.every((field) => field === undefined) ||
    ["input", "contexts,input"].includes(meanings.toSorted().join());
  if (!inputFollows) {
    if (!isPlain) fields.input = names.join(COLUMN_JOINER);
    return { ...columns, empty: [], fields };
  }
  const harmless: (FieldName | undefined)[] = [undefined, "input", "contexts", "id", "tags"];
  const claimed = new Set(meanings.flatMap((one) => (harmless.includes(one) ? [] : (one ?? []))));
  for (const field of claimed) fields[field] = `no_${field}`;
  return { ...columns, empty: [...claimed].map((field) => `no_${field}`), fields };
}

/** Those of a dataset's own row. `header` is given for a table, which can gain no column. */
export function columnsLike(row: Row, variables: PromptVariables, header?: string[]): Columns {
  const { fields: paths } = row.mapping;
  const values = variablesOf(row);
  const columnOf = (name: string): string => {
    const meaning = meaningOf(name);
    const standard = meaning?.rank === 0 ? paths[meaning.field] : undefined;
    const isColumn = standard !== undefined && Object.hasOwn(row.fields, standard);
    return rootOf(row.fields, name) ?? (isColumn ? standard : name);
  };
  const of = mapValues(variables.shapes, (_, name) => columnOf(name));
  const shapes = mapValues(variables.shapes, (shape, name) => {
    const value = values[rootOf(values, name) ?? name] ?? null;
    const isTelling = value !== null && shape.kind !== "map" && shape.kind !== "list";
    return isTelling && name !== "input" ? shapeOfValue(value) : shape;
  });
  const free = (name: string | undefined): string | undefined =>
    name !== undefined && !Object.values(of).includes(name) && header?.includes(name) !== false
      ? name
      : undefined;
  // A column such as `category` is read as tags, but means more to its author.
  const tags = /^(case_)?tags?$/i.test(paths.tags ?? "") ? paths.tags : "tags";
  const empty = Object.keys(row.fields).filter(
    (name) => name.startsWith("no_") && !row.fields[name],
  );
  return { shapes, of, id: free(paths.id), tags: free(tags), empty, fields: {} };
}

export function recordOf({ id, values, tags }: GeneratedRow, columns: Columns): JsonObject {
  return {
    ...(columns.id !== undefined && { [columns.id]: id }),
    ...Object.fromEntries(columns.empty.map((name) => [name, null])),
    ...Object.fromEntries(Object.entries(columns.of).map(([name, at]) => [at, values[name]])),
    ...(columns.tags !== undefined && { [columns.tags]: tags }),
  };
}

/** What a dataset's row gives each variable. */
export function valuesOf(row: Row, { shapes }: Pick<Columns, "shapes">): JsonObject {
  const values = variablesOf(row);
  return mapValues(shapes, (_, name) => values[rootOf(values, name) ?? name]);
}
