import { calculate } from "./arithmetic";
import { COMPARISONS, equals } from "./compare";
import { STRING_METHODS } from "./methods";
import { str } from "./print";
import {
  type Builtin,
  Dict,
  Instance,
  isNumeric,
  Markup,
  plain,
  Refusal,
  Sequence,
  sizeOf,
  Stream,
  takes,
  Undefined,
  type Value,
} from "./values";

const is = (test: (value: Value) => boolean): Builtin => takes("", test);

const cased =
  (method: string): Builtin =>
  (value, args) =>
    STRING_METHODS.get(method)?.(str(value), args) ?? null;

const comparisons = Object.entries({
  "==": ["eq", "equalto"],
  "!=": ["ne"],
  "<": ["lt", "lessthan"],
  "<=": ["le"],
  ">": ["gt", "greaterthan"],
  ">=": ["ge"],
  in: [],
}).flatMap(([operator, names]) => {
  const test = takes("other", (value, other) => COMPARISONS[operator]?.(value, other) ?? null);
  return [operator, ...names].map((name) => [name, test] as const);
});

/** What may follow `is`. */
export const TESTS = new Map<string, Builtin>([
  ...comparisons,
  ...Object.entries({
    defined: is((value) => !(value instanceof Undefined)),
    undefined: is((value) => value instanceof Undefined),
    none: is((value) => value === null),
    true: is((value) => value === true),
    false: is((value) => value === false),
    boolean: is((value) => typeof value === "boolean"),
    integer: is((value) => typeof value === "bigint"),
    float: is((value) => typeof value === "number"),
    number: is(isNumeric),
    string: is((value) => typeof plain(value) === "string"),
    escaped: is((value) => value instanceof Markup),
    mapping: is((value) => value instanceof Dict),
    iterable: is((value) => value instanceof Stream || sizeOf(value) !== undefined),
    sequence: is((value) =>
      value instanceof Sequence ? !value.type.startsWith("dict") : sizeOf(value) !== undefined,
    ),
    callable: is(
      (value) => value instanceof Undefined || (value instanceof Instance && !!value.call),
    ),
    lower: cased("islower"),
    upper: cased("isupper"),
    odd: is((value) => equals(calculate("%", value, 2n), 1n)),
    even: is((value) => equals(calculate("%", value, 2n), 0n)),
    divisibleby: takes("num", (value, by) => equals(calculate("%", value, by), 0n)),
    sameas: takes("other", (value, other) => {
      if (value !== other || typeof value === "object" || typeof value === "boolean")
        return value === other;
      throw new Refusal(
        "whether equal texts or numbers are the same object is not fixed",
        "Use ==.",
      );
    }),
  }),
]);
