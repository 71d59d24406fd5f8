import { type Row, ungrouped } from "../datasets/row";
import { without } from "../datasets/shapes/reading/values";
import { isObject, type JsonObject } from "../json";
import { ROW_IMAGES } from "../prompts/images";

/** All of a row that a target may read: a classifier's right class is left out. */
function shownParts({ content, fields, mapping: { gold } }: Row): Pick<Row, "content" | "fields"> {
  if (gold === undefined) return { content, fields };
  const { reference, ...rest } = content;
  return { content: rest, fields: without(fields, gold) };
}

/** Every field, under its own name and under its standard one. */
export function fieldsOf(row: Row): JsonObject {
  const { bareInput, variables, readImage } = row;
  const { content, fields } = shownParts(row);
  return {
    ...ungrouped(content),
    ...(bareInput && { input: bareInput }),
    ...fields,
    ...variables,
    [ROW_IMAGES]: readImage,
  };
}

/** The row's fields, and the names in the `vars` of a promptfoo test, which win as they do there. */
export function variablesOf(row: Row): JsonObject {
  const { vars } = shownParts(row).fields;
  return isObject(vars) ? { ...fieldsOf(row), ...vars, vars } : fieldsOf(row);
}
