import { isObject } from "../../../json";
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

/**
 * Follows a path such as `reply.choices[0].text`, also into text that spells JSON. A key may itself
 * hold dots, as the columns of a flattened table do. Undefined where the path leads nowhere.
 */
export function follow(from: unknown, path: string): { root: string; value: unknown } | undefined {
  const parent = structured(from);
  for (const [root, rest] of firstSteps(parent, path)) {
    const child = childOf(parent, root);
    const value = rest === "" ? child : follow(child, rest)?.value;
    if (value !== undefined) return { root, value };
  }
  return undefined;
}

/** The key at which a path starts, even if the rest of it leads nowhere. */
export function rootOf(from: unknown, path: string): string | undefined {
  return firstSteps(from, path)[0]?.[0];
}

function childOf(parent: unknown, step: string): unknown {
  if (isList(parent)) return parent.at(Number(step));
  return isObject(parent) ? parent[step] : undefined;
}

function firstSteps(parent: unknown, path: string): [step: string, rest: string][] {
  if (isList(parent)) {
    const index = /^(?:\[(-?\d+)\]|(\d+))(?:\.|(?=\[)|$)/.exec(path);
    return index ? [[index[1] ?? index[2] ?? "", path.slice(index[0].length)]] : [];
  }
  if (!isObject(parent)) return [];
  const keys = Object.keys(parent);
  const steps: [string, string][] = [];
  for (let end = path.length; end >= 0; end--) {
    if (end < path.length && path[end] !== "." && path[end] !== "[") continue;
    const name = path.slice(0, end);
    const wanted = matchedName(name);
    const alike = keys.filter((key) => matchedName(key) === wanted);
    const key = alike.length === 1 ? alike[0] : alike.find((candidate) => candidate === name);
    if (key !== undefined) steps.push([key, path.slice(end).replace(/^\./, "")]);
  }
  return steps;
}
