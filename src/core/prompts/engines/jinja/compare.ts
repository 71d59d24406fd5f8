import { scan, spend } from "../limits";
import { compareStrings } from "./strings";
import {
  Dict,
  isNumeric,
  isTuple,
  iterate,
  plain,
  Sequence,
  typeOf,
  Undefined,
  unsuited,
  type Value,
} from "./values";

export function equals(first: Value, second: Value): boolean {
  spend(1);
  const [left, right] = [plain(first), plain(second)];
  if (typeof left === "string" && typeof right === "string" && left.length === right.length)
    scan(left.length);
  if (left === right) return true;
  if (isNumeric(left) && isNumeric(right)) return compare(left, right) === 0;
  if (Array.isArray(left) && Array.isArray(right))
    return (
      left.length === right.length && left.every((item, at) => equals(item, right[at] ?? null))
    );
  if (left instanceof Sequence && right instanceof Sequence && left.type === right.type) {
    if (left.type === "tuple" || left.type === "range") return equals(left.items, right.items);
    if (left.type === "dict_values" || left.items.length !== right.items.length) return false;
    return left.items.every((item) => contains(right, item));
  }
  if (left instanceof Dict && right instanceof Dict && left.size === right.size) {
    return left.pairs().every(([key, item]) => {
      const other = right.get(key);
      return other !== undefined && equals(item, other);
    });
  }
  return left instanceof Undefined && right instanceof Undefined;
}

/** Below zero where the first is less, and NaN where numbers have no order. */
export function compare(first: Value, second: Value): number {
  spend(1);
  const [left, right] = [plain(first), plain(second)];
  if (isNumeric(left) && isNumeric(right)) {
    if (left < right) return -1;
    if (left > right) return 1;
    return left <= right ? 0 : NaN;
  }
  if (typeof left === "string" && typeof right === "string") return compareStrings(left, right);
  if (isTuple(left) && isTuple(right)) return compare(left.items, right.items);
  if (!Array.isArray(left) || !Array.isArray(right))
    throw unsuited(`${typeOf(left)} cannot be compared with ${typeOf(right)}`, left, right);
  for (const [index, item] of left.entries()) {
    const other = right[index];
    if (other !== undefined && !equals(item, other)) return compare(item, other);
  }
  return left.length - right.length;
}

export function contains(container: Value, wanted: Value): boolean {
  const [whole, part] = [plain(container), plain(wanted)];
  if (whole instanceof Dict) return whole.get(part) !== undefined;
  if (typeof whole === "string") {
    if (typeof part !== "string")
      throw unsuited(`${typeOf(part)} cannot be looked for in text`, whole, part);
    scan(whole.length);
    return whole.includes(part);
  }
  for (const item of iterate(whole)) if (equals(item, part)) return true;
  return false;
}

export const COMPARISONS: Record<string, (left: Value, right: Value) => boolean> = {
  "==": equals,
  "!=": (left, right) => !equals(left, right),
  "<": (left, right) => compare(left, right) < 0,
  "<=": (left, right) => compare(left, right) <= 0,
  ">": (left, right) => compare(left, right) > 0,
  ">=": (left, right) => compare(left, right) >= 0,
  in: (left, right) => contains(right, left),
  "not in": (left, right) => !contains(right, left),
};

/** Stable in both directions, as Python's is. */
export function sorted(items: Value[], keyOf: (item: Value) => Value, reverse: boolean): Value[] {
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((first, second) => compare(first.key, second.key) * (reverse ? -1 : 1))
    .map(({ item }) => item);
}
