import { allowItems, scan } from "../limits";
import { equals, sorted } from "./compare";
import { braceFormat } from "./format";
import {
  capitalize,
  join,
  lastIndexOf,
  lengthOf,
  pad,
  replace,
  rewrite,
  SPACE,
  split,
  splitLines,
  strip,
  substring,
} from "./strings";
import {
  type Arguments,
  asInteger,
  asString,
  type Builtin,
  Dict,
  isTrue,
  isTuple,
  listOf,
  Refusal,
  Sequence,
  takes,
  tuple,
  type Value,
} from "./values";

/** A name without a function is a method of Python's that is not available here. */
export type Methods<Self> = Map<string, Builtin<Self> | undefined>;

function methods<Self>(available: Record<string, Builtin<Self>>, others = ""): Methods<Self> {
  const lacking = others.split(" ").filter(Boolean);
  return new Map([
    ...Object.entries(available),
    ...lacking.map((name) => [name, undefined] as const),
  ]);
}

const stripping = (side?: "start" | "end"): Builtin<string> =>
  takes("chars", (text, chars = null) =>
    strip(text, chars === null ? undefined : asString(chars), side),
  );

const padding = (align: string): Builtin<string> =>
  takes("width fillchar", (text, width, fill = " ") => {
    if (lengthOf(asString(fill)) !== 1) throw new Refusal("a fill must be one character");
    return pad(text, asInteger(width), align, asString(fill));
  });

const matching = (pattern: string): Builtin<string> => {
  const whole = new RegExp(pattern, "u");
  return takes("", (text) => whole.test(text));
};

/** A search in the part of a text between `start` and `end`, which is not there past its end. */
const searching = (
  search: (part: string, wanted: Value, offset: number) => Value,
  nothing: Value,
): Builtin<string> =>
  takes("sub start end", (text, wanted, start = null, end = null) => {
    const length = lengthOf(text);
    const [from = 0, to = length] = [start, end].map((bound) => {
      const index = bound === null ? undefined : asInteger(bound);
      return index !== undefined && index < 0 ? Math.max(index + length, 0) : index;
    });
    return from > Math.min(to, length) ? nothing : search(substring(text, from, to), wanted, from);
  });

const finding = (fromEnd: boolean): Builtin<string> =>
  searching((part, wanted, offset) => {
    const index = fromEnd ? lastIndexOf(part, asString(wanted)) : part.indexOf(asString(wanted));
    return index < 0 ? -1n : BigInt(offset + lengthOf(part.slice(0, index)));
  }, -1n);

const insisting =
  <Self>(find: Builtin<Self>): Builtin<Self> =>
  (self, args) => {
    const index = find(self, args);
    if (index === -1n) throw new Refusal("index() does not find its value", "Test it with in.");
    return index;
  };

const affix = (method: "startsWith" | "endsWith"): Builtin<string> =>
  searching(
    (part, wanted) =>
      (isTuple(wanted) ? listOf(wanted) : [wanted]).some((each) => part[method](asString(each))),
    false,
  );

function separatorOf(value: Value): string {
  if (value === "") throw new Refusal("a separator is empty", "Write | list for the characters.");
  return asString(value);
}

function splitText(text: string, separator: string | undefined, most: number): string[] {
  // The spaces are kept between the words, as the rest of a text keeps them.
  const words = new RegExp(`(${SPACE}+)`);
  const parts = split(separator ? text : strip(text, undefined, "start"), separator ?? words);
  const cut = most < 0 ? parts.length : most * (separator ? 1 : 2);
  const rest = cut < parts.length ? [parts.slice(cut).join(separator ?? "")] : [];
  if (separator) return [...parts.slice(0, cut), ...rest];
  return [...parts.slice(0, cut).filter((_, index) => index % 2 === 0), ...rest].filter(Boolean);
}

const backwards = (text: string): string => (listOf(text) as string[]).reverse().join("");

const partition = (fromEnd: boolean): Builtin<string> =>
  takes("sep", (text, given) => {
    const separator = separatorOf(given);
    const index = fromEnd ? lastIndexOf(text, separator) : text.indexOf(separator);
    if (index < 0) return fromEnd ? tuple("", "", text) : tuple(text, "", "");
    return tuple(text.slice(0, index), given, text.slice(index + separator.length));
  });

const title = (text: string): string => rewrite(text, /\p{Cased}+/gu, capitalize);
const DIGIT = String.raw`\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨⑴-⑼⒈-⒐⓪⓵-⓽⓿❶-❾➀-➈➊-➒፩-፱᧚`;

export const STRING_METHODS = methods<string>(
  {
    upper: takes("", (text) => text.toUpperCase()),
    lower: takes("", (text) => text.toLowerCase()),
    capitalize: takes("", capitalize),
    title: takes("", title),
    casefold: takes("", (text) =>
      rewrite(text, /[^ı]/gu, (each) => each.toLowerCase().toUpperCase().toLowerCase()),
    ),
    strip: stripping(),
    lstrip: stripping("start"),
    rstrip: stripping("end"),
    center: padding("center"),
    ljust: padding("<"),
    rjust: padding(">"),
    zfill: takes("width", (text, width) => {
      const [sign = ""] = /^[-+]/.exec(text) ?? [];
      return sign + pad(text.slice(sign.length), asInteger(width) - sign.length, ">", "0");
    }),
    startswith: affix("startsWith"),
    endswith: affix("endsWith"),
    removeprefix: takes("prefix", (text, prefix) =>
      text.startsWith(asString(prefix)) ? text.slice(asString(prefix).length) : text,
    ),
    removesuffix: takes("suffix", (text, suffix) =>
      text.endsWith(asString(suffix)) ? text.slice(0, text.length - asString(suffix).length) : text,
    ),
    find: finding(false),
    rfind: finding(true),
    index: insisting(finding(false)),
    rindex: insisting(finding(true)),
    count: searching(
      (part, wanted) =>
        BigInt(wanted === "" ? lengthOf(part) + 1 : split(part, asString(wanted)).length - 1),
      0n,
    ),
    replace: takes("old new count", (text, old, by, count = -1n) =>
      replace(text, asString(old), asString(by), asInteger(count)),
    ),
    split: takes("sep maxsplit", (text, by = null, most = -1n) =>
      splitText(text, by === null ? undefined : separatorOf(by), asInteger(most)),
    ),
    rsplit: takes("sep maxsplit", (text, by = null, most = -1n) => {
      const separator = by === null ? undefined : backwards(separatorOf(by));
      return splitText(backwards(text), separator, asInteger(most)).map(backwards).reverse();
    }),
    splitlines: takes("keepends", (text, keepEnds = false) => splitLines(text, isTrue(keepEnds))),
    partition: partition(false),
    rpartition: partition(true),
    join: takes("iterable", (text, items) => join(listOf(items).map(asString), text)),
    format: braceFormat,
    isalpha: matching(String.raw`^\p{L}+$`),
    isalnum: matching(String.raw`^[\p{L}\p{N}]+$`),
    isascii: matching(String.raw`^\p{ASCII}*$`),
    isdecimal: matching(String.raw`^\p{Nd}+$`),
    isdigit: matching(`^[${DIGIT}]+$`),
    isnumeric: takes("", (text) => {
      if (!/\p{Ideographic}/u.test(text)) return /^\p{N}+$/u.test(text);
      throw new Refusal("isnumeric() cannot judge Chinese characters", "Use isdigit().");
    }),
    isspace: matching(`^${SPACE}+$`),
    islower: matching(String.raw`^(?![^]*[\p{Uppercase}\p{Lt}])[^]*\p{Lowercase}`),
    isupper: matching(String.raw`^(?![^]*[\p{Lowercase}\p{Lt}])[^]*\p{Uppercase}`),
    istitle: takes("", (text) => /\p{Cased}/u.test(text) && title(text) === text),
  },
  "encode expandtabs format_map isidentifier isprintable maketrans swapcase translate",
);

const indexIn = insisting<Value[]>(
  takes("value", (items, wanted) => BigInt(items.findIndex((item) => equals(item, wanted)))),
);
const READING: Record<string, Builtin<Value[]>> = {
  index: indexIn,
  count: takes("value", (items, wanted) =>
    BigInt(items.filter((item) => equals(item, wanted)).length),
  ),
};

/** A method that changes its list or map gives None. */
function changing<Self>(
  parameters: string,
  change: (self: Self, ...values: Value[]) => unknown,
): Builtin<Self> {
  const run = takes(parameters, change as (self: Self) => Value);
  return (self, args) => {
    run(self, args);
    return null;
  };
}

function splice(items: Value[], index: number, count: number, ...added: Value[]): Value[] {
  scan(items.length - Math.max(index, 0));
  return items.splice(index, count, ...added);
}

function overwrite(items: Value[], start: number, added: Value[]): void {
  allowItems(start > 1_000_000 ? start : added.length);
  for (const [index, item] of added.entries()) items[start + index] = item;
}

export const TUPLE_METHODS = methods(READING);

export const LIST_METHODS = methods<Value[]>({
  ...READING,
  append: changing("object", (items, item) => items.push(item)),
  extend: changing("iterable", (items, more) => overwrite(items, items.length, listOf(more))),
  insert: changing("index object", (items, index, item) =>
    splice(items, asInteger(index), 0, item),
  ),
  remove: (items, args) => (splice(items, Number(indexIn(items, args)), 1), null),
  clear: changing("", (items) => (items.length = 0)),
  reverse: changing("", (items) => overwrite(items, 0, listOf(items).reverse())),
  sort: changing("reverse", (items, reverse = false) =>
    overwrite(
      items,
      0,
      sorted(listOf(items), (item) => item, isTrue(reverse)),
    ),
  ),
  copy: takes("", listOf),
  pop: takes("index", (items, given = -1n) => {
    const index = asInteger(given);
    if (items.at(index) === undefined) throw new Refusal("pop() finds no such item");
    return splice(items, index < 0 ? index + items.length : index, 1)[0] ?? null;
  }),
});

/** Takes what Python's `dict(…)` takes. */
export function update(map: Dict, { list, named }: Arguments): Dict {
  const [source = [], ...more] = list;
  const pairs = source instanceof Dict ? source.pairs() : listOf(source).map(listOf);
  if (more.length > 0 || pairs.some((pair) => pair.length !== 2))
    throw new Refusal("a map is made from one map, or from one list of pairs");
  for (const [key = null, value = null] of [...pairs, ...named]) map.set(key, value);
  return map;
}

export function itemsOf(map: Dict): Value[] {
  return map.pairs().map((pair) => tuple(...pair));
}

export const DICT_METHODS = methods<Dict>(
  {
    keys: takes("", (map) => new Sequence("dict_keys", listOf(map))),
    values: takes(
      "",
      (map) =>
        new Sequence(
          "dict_values",
          map.pairs().map(([, value]) => value),
        ),
    ),
    items: takes("", (map) => new Sequence("dict_items", itemsOf(map))),
    get: takes("key default", (map, key, fallback = null) => {
      const value = map.get(key);
      return value === undefined ? fallback : value;
    }),
    setdefault: takes("key default", (map, key, fallback = null) => {
      if (map.get(key) === undefined) map.set(key, fallback);
      return map.get(key) ?? null;
    }),
    pop: takes("key default", (map, key, ...fallback) => {
      const [value] = [map.get(key), ...fallback].filter((each) => each !== undefined);
      if (value === undefined) throw new Refusal("pop() finds no such key");
      map.delete(key);
      return value;
    }),
    update: (map, args) => (update(map, args), null),
    copy: takes("", (map) => new Dict(map.pairs())),
  },
  "clear fromkeys popitem",
);

export const NUMBER_METHODS = methods<Value>(
  { is_integer: takes("", (value) => typeof value !== "number" || Number.isInteger(value)) },
  "as_integer_ratio bit_count bit_length conjugate denominator from_bytes fromhex hex imag numerator real to_bytes",
);
