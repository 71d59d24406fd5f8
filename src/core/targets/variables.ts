import { type Row, ungrouped } from "../datasets/row";
import { isObject, type JsonObject } from "../json";
import { ROW_IMAGES } from "../prompts/images";

/** Every field, under its own name and under its standard one. */
export function fieldsOf({ content, bareInput, fields, readImage }: Row): JsonObject {
  return {
    ...ungrouped(content),
    ...(bareInput && { input: bareInput }),
    ...fields,
    [ROW_IMAGES]: readImage,
  };
}

/** The row's fields, and the names in the `vars` of a promptfoo test, which win as they do there. */
export function variablesOf(row: Row): JsonObject {
  const { vars } = row.fields;
  return isObject(vars) ? { ...fieldsOf(row), ...vars, vars } : fieldsOf(row);
}
