import { scan, sized, spend } from "../limits";
import { calculate } from "./arithmetic";
import { truncated } from "./format";
import { getter, LIST_FILTERS, stream } from "./list-filters";
import { attributeOf, unitsOf } from "./members";
import { fixed, magnitude, readFloat, readInteger, round } from "./numbers";
import { str } from "./print";
import { requireNoRoles } from "./role-lines";
import { TESTS } from "./tests";
import { TEXT_FILTERS } from "./text-filters";
import {
  type Arguments,
  asInteger,
  asString,
  type Builtin,
  isNumeric,
  isTrue,
  iterate,
  plain,
  Refusal,
  takes,
  typeOf,
  Undefined,
  UndefinedUse,
  unsuited,
  type Value,
} from "./values";

/** Filters of Jinja's and of nunjucks' that are not here, and what to do about each. */
const WAYS_ROUND = new Map([
  ["random", "A request must be the same each time, so put the choice in the row."],
  ["pprint", "Use tojson(indent=2)."],
  ["dump", "Use tojson."],
  ["urlize", "Write the link in the prompt."],
  ["xmlattr", "Write the attributes with a loop."],
]);

/** Why a filter or test of this name cannot be used, if it cannot. */
export function lackOf(kind: "filter" | "test", name: string): Refusal | undefined {
  if ((kind === "filter" ? FILTERS : TESTS).has(name)) return undefined;
  const cure = WAYS_ROUND.get(name) ?? "Use one of Jinja's own, or put the result in the row.";
  return new Refusal(`no ${kind} "${name}"`, cure);
}

export function apply(kind: "filter" | "test", name: string, value: Value, args: Arguments): Value {
  spend(2);
  const run = (kind === "filter" ? FILTERS : TESTS).get(name);
  if (!run) throw new Refusal(`there is no ${kind} "${name}"`, lackOf(kind, name)?.cure);
  const given = plain(value);
  if (typeof given === "string" && name === "length" && args.list.length + args.named.size === 0)
    return BigInt(unitsOf(given).length);
  if (typeof given === "string") scan(given.length);
  const result = run(value, args);
  const made = plain(result);
  if (typeof made === "string") sized(made);
  return kind === "test" ? result : requireNoRoles(name, value, result);
}

const choosing =
  (keeps: boolean, byAttribute: boolean): Builtin =>
  (value, { list, named }) =>
    stream(function* () {
      if (!isTrue(value)) return;
      if (byAttribute && list.length === 0) throw new Refusal("an attribute's name is missing");
      const read = getter(byAttribute ? (list[0] ?? null) : null);
      const [test, ...rest] = list.slice(Number(byAttribute));
      const passes = (item: Value): Value =>
        test === undefined ? item : apply("test", str(test), item, { list: rest, named });
      for (const item of iterate(value)) if (isTrue(passes(read(item))) === keeps) yield item;
    });

const mapAttribute = takes("attribute default", (value, attribute, fallback = null) =>
  mapped(value, getter(attribute, fallback)),
);

function mapped(value: Value, change: (item: Value) => Value): Value {
  return stream(function* () {
    if (isTrue(value)) for (const item of iterate(value)) yield change(item);
  });
}

function numberIn(value: Value): number | bigint {
  if (isNumeric(value)) return typeof value === "boolean" ? BigInt(value) : value;
  const reason = `a number is needed where there is ${typeOf(value)}`;
  throw typeof value === "string" ? new Refusal(reason, "Add | float.") : unsuited(reason, value);
}

function floatIn(value: Value): number | undefined {
  const bare = plain(value);
  if (bare instanceof Undefined) throw new UndefinedUse(bare.path);
  if (typeof bare === "string") return readFloat(bare);
  return isNumeric(bare) ? Number(bare) : undefined;
}

const fallback = takes("default_value boolean", (value, other = "", ifFalse = false) =>
  value instanceof Undefined || (isTrue(ifFalse) && !isTrue(value)) ? other : value,
);

const FILTERS = new Map<string, Builtin>(
  Object.entries({
    ...TEXT_FILTERS,
    ...LIST_FILTERS,
    default: fallback,
    d: fallback,
    select: choosing(true, false),
    reject: choosing(false, false),
    selectattr: choosing(true, true),
    rejectattr: choosing(false, true),
    map(value, args) {
      const [name, ...list] = args.list;
      if (name === undefined) return mapAttribute(value, args);
      return mapped(value, (item) => apply("filter", str(name), item, { ...args, list }));
    },
    attr: takes("name", (value, name) => {
      const found = attributeOf(value, asString(name));
      return found === undefined ? new Undefined() : found;
    }),
    abs: takes("", (value) => {
      const number = numberIn(value);
      return typeof number === "number" ? Math.abs(number) : magnitude(number);
    }),
    float: takes("default", (value, other = 0) => floatIn(value) ?? other),
    int: takes("default base", (value, other = 0n, base = 10n) => {
      const bare = plain(value);
      if (isNumeric(bare) && !Number.isNaN(bare)) return truncated(bare);
      const whole = typeof bare === "string" ? readInteger(bare, asInteger(base)) : undefined;
      const number = floatIn(bare) ?? NaN;
      return whole ?? (Number.isFinite(number) ? truncated(number) : other);
    }),
    round: takes("precision method", (value, digits = 0n, method = "common") => {
      if (method === "common") return round(numberIn(value), asInteger(digits));
      if (method !== "ceil" && method !== "floor")
        throw new Refusal('round has the methods "common", "ceil" and "floor"');
      const scale = calculate("**", 10n, digits);
      const large = numberIn(calculate("*", numberIn(value), scale));
      const whole = typeof large === "number" ? truncated(Math[method](large)) : large;
      return calculate("/", whole, scale);
    }),
    filesizeformat: takes("binary", (value, binary = false) => {
      const bytes = floatIn(value) ?? NaN;
      if (!Number.isFinite(bytes)) throw new Refusal("filesizeformat needs a number");
      const base = isTrue(binary) ? 1024 : 1000;
      if (bytes < base) return bytes === 1 ? "1 Byte" : `${truncated(bytes)} Bytes`;
      let power = 1;
      while (power < 8 && bytes >= base ** (power + 1)) power++;
      const letter = "kMGTPEZY".charAt(power - 1);
      const unit = isTrue(binary) ? `${letter.toUpperCase()}iB` : `${letter}B`;
      return `${fixed((base * bytes) / base ** (power + 1), 1)} ${unit}`;
    }),
  } satisfies Record<string, Builtin>),
);
