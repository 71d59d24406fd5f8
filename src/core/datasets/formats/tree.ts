import { asText, canonicalJson, isObject, type JsonObject, noteKey } from "../../json";
import { badRecord, type Fault, type LineRange, type RawRecord } from "./record";

type Key = string | number;

/** A JSON or YAML value, with where it stands. */
export interface Tree extends LineRange {
  value: unknown;
  /** May be left out where everything stands on one line. */
  children?: Map<Key, Tree>;
  /** The first fault inside that spoils the value, but not its neighbours. */
  fault?: Fault;
}

const NOT_AN_OBJECT = 'A row must be an object, such as {"input": "…", "output": "…"}.';

/** Plain assignment would take the key `__proto__` as the object's prototype. */
export function setField(fields: JsonObject, key: string, value: unknown): void {
  if (key !== "__proto__") fields[key] = value;
  else {
    const property = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(fields, key, property);
  }
}

/** Adds to a list, or under a key to an object. */
export function addChild(parent: Tree, child: Tree, key = "", column = 1): void {
  const { value } = parent;
  parent.fault ??= child.fault;
  parent.children ??= new Map();
  if (Array.isArray(value)) parent.children.set(value.push(child.value) - 1, child);
  else if (isObject(value)) {
    if (!Object.hasOwn(value, key)) {
      noteKey(value, key);
      setField(value, key, child.value);
      parent.children.set(key, child);
    } else if (!parent.fault && canonicalJson(value[key]) !== canonicalJson(child.value)) {
      const message = `The key "${key}" is given twice, with different values. Remove or rename one.`;
      parent.fault = { line: child.line, column, message };
    }
  }
}

/** A record for each item of a list, or one for any other value. */
export function* recordsOf(tree: Tree): Generator<RawRecord> {
  if (!Array.isArray(tree.value)) yield recordOf(tree);
  else for (const item of tree.children?.values() ?? []) yield recordOf(item);
}

export function recordOf(tree: Tree): RawRecord {
  const { value, line, endLine, fault } = tree;
  if (fault) return badRecord(fault, asText(value), Math.max(endLine, fault.line));
  if (isObject(value)) return { line, endLine, fields: value, rangeOf: (path) => find(tree, path) };
  return badRecord({ line, column: 1, message: NOT_AN_OBJECT }, asText(value), endLine);
}

function find(root: Tree, path: Key[]): LineRange | undefined {
  let tree = root;
  let { value } = root;
  for (const step of path) {
    if (!(isObject(value) || Array.isArray(value)) || !Object.hasOwn(value, step)) return undefined;
    const key = Array.isArray(value) ? Number(step) : String(step);
    value = Reflect.get(value, key);
    tree = tree.children?.get(key) ?? { ...tree, children: undefined };
  }
  return { line: tree.line, endLine: tree.endLine };
}
