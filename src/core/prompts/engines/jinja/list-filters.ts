import { allowItems, scan, spend } from "../limits";
import { calculate } from "./arithmetic";
import { compare, equals, sorted } from "./compare";
import { memberOf, sliceOf } from "./members";
import { itemsOf } from "./methods";
import { str } from "./print";
import { join } from "./strings";
import {
  asInteger,
  type Builtin,
  Dict,
  isTrue,
  iterate,
  listOf,
  plain,
  Refusal,
  Sequence,
  sizeOf,
  Stream,
  takes,
  typeOf,
  Undefined,
  unsuited,
  type Value,
} from "./values";

/** Reads an attribute such as `author.name` or `0` from each item. */
export function getter(attribute: Value, fallback: Value = null): (item: Value) => Value {
  if (attribute === null) return (item) => item;
  const keys =
    typeof attribute === "string"
      ? attribute.split(".").map((key) => (/^\d+$/.test(key) ? BigInt(key) : key))
      : [attribute];
  return (item) =>
    keys.reduce((value: Value, key) => {
      spend(1);
      const member = memberOf(value, key, false);
      return member === undefined ? (fallback ?? new Undefined(str(attribute))) : member;
    }, item);
}

function folded(value: Value, isCaseSensitive: Value): Value {
  const text = plain(value);
  if (typeof text !== "string" || isTrue(isCaseSensitive)) return value;
  scan(text.length);
  return text.toLowerCase();
}

export function stream(make: () => Generator<Value>): Stream {
  return new Stream(make());
}

const length = takes("", (value) => {
  const size = sizeOf(value);
  if (size === undefined) throw unsuited(`${typeOf(value)} has no length`, value);
  return BigInt(size);
});

const extreme = (direction: number): Builtin =>
  takes("case_sensitive attribute", (value, isCaseSensitive = false, attribute = null) => {
    const read = getter(attribute);
    const key = (item: Value): Value => folded(read(item), isCaseSensitive);
    const [first = new Undefined(), ...rest] = listOf(value);
    return rest.reduce(
      (best, item) => (compare(key(item), key(best)) * direction > 0 ? item : best),
      first,
    );
  });

function requireMap(value: Value): Dict {
  if (value instanceof Dict) return value;
  throw unsuited(`a map is needed where there is ${typeOf(value)}`, value);
}

export const LIST_FILTERS: Record<string, Builtin> = {
  length,
  count: length,
  list: takes("", listOf),
  first: takes("", (value) => {
    const [first = new Undefined()] = iterate(value);
    return first;
  }),
  last: takes("", (value) => {
    if (value instanceof Stream) throw unsuited("a generator has no last item", value);
    const [last = new Undefined()] = (Array.isArray(value) ? value : listOf(value)).slice(-1);
    return last;
  }),
  reverse: takes("", (value) => {
    if (typeof plain(value) === "string") return sliceOf(value, [null, null, -1n]);
    const items = listOf(value).reverse();
    return value instanceof Stream ? items : new Stream(items.values());
  }),
  join: takes("d attribute", (value, separator = "", attribute = null) =>
    join(listOf(value).map(getter(attribute)).map(str), str(separator)),
  ),
  sum: takes("attribute start", (value, attribute = null, start = 0n) =>
    listOf(value)
      .map(getter(attribute))
      .reduce((sum, item) => calculate("+", sum, item), start),
  ),
  min: extreme(-1),
  max: extreme(1),
  sort: takes(
    "reverse case_sensitive attribute",
    (value, reverse = false, isCaseSensitive = false, attribute = null) => {
      const names = typeof attribute === "string" ? attribute.split(",") : [attribute];
      const readers = names.map((name) => getter(name));
      const key = (item: Value): Value =>
        readers.map((read) => folded(read(item), isCaseSensitive));
      return sorted(listOf(value), key, isTrue(reverse));
    },
  ),
  dictsort: takes(
    "case_sensitive by reverse",
    (value, isCaseSensitive = false, by = "key", reverse = false) => {
      if (by !== "key" && by !== "value") throw new Refusal('dictsort sorts by "key" or "value"');
      const read = getter(by === "key" ? 0n : 1n);
      const key = (pair: Value): Value => folded(read(pair), isCaseSensitive);
      return sorted(itemsOf(requireMap(value)), key, isTrue(reverse));
    },
  ),
  items: takes("", (value) =>
    stream(function* () {
      if (!(value instanceof Undefined)) yield* itemsOf(requireMap(value));
    }),
  ),
  unique: takes("case_sensitive attribute", (value, isCaseSensitive = false, attribute = null) =>
    stream(function* () {
      const [seen, read] = [new Dict(), getter(attribute)];
      for (const item of iterate(value)) {
        const key = folded(read(item), isCaseSensitive);
        if (seen.get(key)) continue;
        seen.set(key, true);
        yield item;
      }
    }),
  ),
  groupby: takes(
    "attribute default case_sensitive",
    (value, attribute, fallback = null, isCaseSensitive = false) => {
      const read = getter(attribute, fallback);
      const key = (item: Value): Value => folded(read(item), isCaseSensitive);
      const groups: [Value, ...Value[]][] = [];
      for (const item of sorted(listOf(value), key, false)) {
        const last = groups.at(-1);
        if (last && equals(key(last[0]), key(item))) last.push(item);
        else groups.push([item]);
      }
      return groups.map((all) => new Sequence("tuple", [read(all[0]), all], ["grouper", "list"]));
    },
  ),
  batch: takes("linecount fill_with", (value, count, fill = null) =>
    stream(function* () {
      const [items, size] = [listOf(value), asInteger(count)];
      if (size < 1) throw new Refusal("batch needs a size of 1 or more");
      if (fill !== null) allowItems(size);
      for (let start = 0; start < items.length; start += size) {
        const batch = items.slice(start, start + size);
        while (fill !== null && batch.length < size) batch.push(fill);
        yield batch;
      }
    }),
  ),
  slice: takes("slices fill_with", (value, slices, fill = null) =>
    stream(function* () {
      const [items, count] = [listOf(value), asInteger(slices)];
      if (count < 1) throw new Refusal("slice needs a count of 1 or more");
      allowItems(count);
      const [size, longer] = [Math.floor(items.length / count), items.length % count];
      const startOf = (index: number): number => index * size + Math.min(index, longer);
      for (let index = 0; index < count; index++) {
        spend(2);
        const part = items.slice(startOf(index), startOf(index + 1));
        yield fill !== null && index >= longer ? [...part, fill] : part;
      }
    }),
  ),
};
