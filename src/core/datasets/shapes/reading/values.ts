import { isObject, type JsonObject } from "../../../json";
import { firstSteps, followPath, type PathReading } from "../../../json-path";
import { structured } from "./literal";
import { matchedName } from "./names";

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && !/\S/.test(value));
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

export function isTextList(value: unknown): value is string[] {
  return isList(value) && value.every((item) => typeof item === "string");
}

export function listOf(value: unknown): unknown[] {
  if (isBlank(value)) return [];
  return isList(value) ? value : [value];
}

/** The key under which an object holds the first of these names, in any case and spacing. */
export function keyOf(object: unknown, ...names: string[]): string | undefined {
  if (!isObject(object)) return undefined;
  const keys = Object.keys(object);
  const matched = keys.map((key) => (object[key] === null ? undefined : matchedName(key)));
  for (const name of names) {
    const at = matched.indexOf(matchedName(name));
    if (at >= 0) return keys[at];
  }
  return undefined;
}

export function member(object: unknown, ...names: string[]): unknown {
  const key = keyOf(object, ...names);
  return key !== undefined && isObject(object) ? object[key] : undefined;
}

const IN_A_ROW: PathReading = {
  open: structured,
  keyNamed(name, keys) {
    const wanted = matchedName(name);
    const alike = keys.filter((key) => matchedName(key) === wanted);
    return alike.length === 1 ? alike[0] : alike.find((candidate) => candidate === name);
  },
};

/** Follows a path with its names in any case and spacing, also into text that spells JSON. */
export function follow(from: unknown, path: string): ReturnType<typeof followPath> {
  return followPath(from, path, IN_A_ROW);
}

/** A copy that lacks the value at a path. A list or a text that holds the value goes whole. */
export function without(from: JsonObject, path: string): JsonObject {
  const step = firstSteps(from, path, IN_A_ROW).find(
    ([key, rest]) => rest === "" || follow(from[key], rest),
  );
  if (!step) return from;
  const [key, rest] = step;
  const { [key]: child, ...others } = from;
  return rest !== "" && isObject(child) ? { ...from, [key]: without(child, rest) } : others;
}

/** The key at which a path starts, even if the rest of it leads nowhere. */
export function rootOf(from: unknown, path: string): string | undefined {
  return firstSteps(from, path, IN_A_ROW)[0]?.[0];
}
