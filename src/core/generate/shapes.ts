// What kind of value each variable of a prompt needs: text, a number, a list of objects, and so on.

import { asText, isObject, tryParse } from "../json";
import { closedObject } from "../judging/reply-format";
import type { JsonSchema } from "../models/model";

export type Shape =
  | { kind: "text" | "number" | "boolean" }
  /** An object whose keys are data, as one that a loop goes through. */
  | { kind: "map" }
  | { kind: "list"; item: Shape }
  | { kind: "object"; fields: Record<string, Shape> };

export const TEXT: Shape = { kind: "text" };

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, one]) => [name, change(one, name)]));
}

/** Strict schemas have no open objects, so a map is asked for as the text of one. */
export function schemaOf(shape: Shape): JsonSchema {
  if (shape.kind === "list") return { type: "array", items: schemaOf(shape.item) };
  if (shape.kind === "object") return closedObject(mapValues(shape.fields, schemaOf));
  return { type: shape.kind === "text" || shape.kind === "map" ? "string" : shape.kind };
}

/** A value of this shape, with `text` wherever text belongs. */
export function exampleOf(shape: Shape, text: string): unknown {
  if (shape.kind === "list") return [exampleOf(shape.item, text)];
  if (shape.kind === "object") return mapValues(shape.fields, (one) => exampleOf(one, text));
  return { text, number: 1, boolean: true, map: { name: text } }[shape.kind];
}

export function shapeOfValue(value: unknown): Shape {
  if (Array.isArray(value)) return { kind: "list", item: shapeOfValue(value[0]) };
  if (isObject(value)) return { kind: "object", fields: mapValues(value, shapeOfValue) };
  if (typeof value === "boolean") return { kind: "boolean" };
  const isText = typeof value === "string" || value === null || value === undefined;
  return isText ? TEXT : { kind: "number" };
}

/** The value in this shape, or undefined. Small models write numbers and lists as text too. */
export function fitted(given: unknown, shape: Shape): unknown {
  if (given === null || given === undefined) return undefined;
  if (shape.kind === "text") return asText(given);
  const value = typeof given === "string" ? tryParse(given) : given;
  if (shape.kind === "list") {
    const items = Array.isArray(value) ? value.map((one) => fitted(one, shape.item)) : [undefined];
    return items.includes(undefined) ? undefined : items;
  }
  if (shape.kind === "object") {
    if (!isObject(value)) return undefined;
    const fields = mapValues(shape.fields, (one, name) => fitted(value[name], one));
    return Object.values(fields).includes(undefined) ? undefined : fields;
  }
  const fits = shape.kind === "map" ? isObject(value) : typeof value === shape.kind;
  return fits ? value : undefined;
}

/** All the text and numbers in a value, without the keys that every row shares. */
export function textsIn(value: unknown): string[] {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(textsIn);
  return value === null || value === undefined ? [] : [asText(value)];
}
