import { scan, spend } from "../limits";
import {
  DICT_METHODS,
  LIST_METHODS,
  type Methods,
  NUMBER_METHODS,
  STRING_METHODS,
  TUPLE_METHODS,
} from "./methods";
import { requireNoRoles } from "./role-lines";
import { characters, isSimple } from "./strings";
import {
  asInteger,
  callable,
  Dict,
  Instance,
  isNumeric,
  Markup,
  plain,
  Refusal,
  Sequence,
  typeOf,
  Undefined,
  UndefinedUse,
  unsuited,
  type Value,
} from "./values";

/** What Python finds after a dot. Nothing here leads out to JavaScript's own members. */
export function attributeOf(value: Value, name: string): Value | undefined {
  if (value instanceof Undefined) throw new UndefinedUse(value.path);
  if (/^__\w+__$/.test(name) && !(value instanceof Dict && value.get(name) !== undefined))
    throw new Refusal(`Python's ${name} is not available`, "Use a filter or a test.");
  if (value instanceof Instance) return value.members.get(name);
  if (value instanceof Dict) return methodOf(DICT_METHODS, value, name);
  if (Array.isArray(value)) return methodOf(LIST_METHODS, value, name);
  if (typeof value === "string") return methodOf(STRING_METHODS, value, name);
  if (isNumeric(value)) return methodOf(NUMBER_METHODS, value, name);
  if (value instanceof Markup && STRING_METHODS.has(name)) {
    const reason = `${name}() is not available on what tojson, escape or safe gives`;
    throw new Refusal(reason, `Use a filter, or put ~ "" after the value.`);
  }
  if (!(value instanceof Sequence) || !isIndexed(value)) return undefined;
  const index = value.fields.indexOf(name);
  return index < 0 ? methodOf(TUPLE_METHODS, value.items, name) : value.items[index];
}

function methodOf<Self extends Value>(
  methods: Methods<Self>,
  self: Self,
  name: string,
): Value | undefined {
  if (!methods.has(name)) return undefined;
  const method = methods.get(name);
  return callable((args) => {
    if (!method) throw new Refusal(`${name}() is not available`, "Put its result in the row.");
    if (typeof self !== "string") return method(self, args);
    scan(self.length);
    return requireNoRoles(name, self, method(self, args));
  });
}

function isIndexed({ type }: Sequence): boolean {
  return type === "tuple" || type === "range";
}

function indexable(value: Value): string | Value[] | undefined {
  const bare = plain(value);
  if (bare instanceof Sequence) return isIndexed(bare) ? bare.items : undefined;
  if (typeof bare !== "string") return Array.isArray(bare) ? bare : undefined;
  return unitsOf(bare);
}

let lastRead: { text: string; units: string | string[] } = { text: "", units: "" };

/** A text by Python's indexes. The last one is kept, as a loop may cut a long text into many parts. */
export function unitsOf(text: string): string | string[] {
  if (text === lastRead.text) return lastRead.units;
  requireNoRoles("a length, index or slice", text, null);
  const units = isSimple(text) ? text : characters(text);
  if (text.length > 100) lastRead = { text, units };
  return units;
}

/** What Python finds in square brackets. */
function elementOf(value: Value, key: Value): Value | undefined {
  if (value instanceof Undefined) throw new UndefinedUse(value.path);
  if (value instanceof Dict)
    return Array.isArray(key) || key instanceof Dict ? undefined : value.get(key);
  if (typeof key !== "bigint" && typeof key !== "boolean") return undefined;
  const item = indexable(value)?.at(Number(key));
  return value instanceof Markup && typeof item === "string" ? new Markup(item) : item;
}

/** Jinja tries both ways, and first the one that is written. */
export function memberOf(value: Value, key: Value, dotted: boolean): Value | undefined {
  const name = plain(key);
  if (typeof name !== "string") return elementOf(value, key);
  const first = dotted ? attributeOf(value, name) : elementOf(value, name);
  if (first !== undefined) return first;
  return dotted ? elementOf(value, name) : attributeOf(value, name);
}

export function sliceOf(value: Value, bounds: Value[]): Value {
  const items = indexable(value);
  if (items === undefined) throw unsuited(`${typeOf(value)} cannot be sliced`, value);
  const [start, stop, step = 1] = bounds.map((each) =>
    each === null ? undefined : asInteger(each),
  );
  if (step === 0) throw new Refusal("a slice has a step of zero");
  const [low, high] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const within = (index: number): number =>
    Math.min(Math.max(index < 0 ? index + items.length : index, low), high);
  const from = within(start ?? -step * Infinity);
  const to = within(stop ?? step * Infinity);
  const length = Math.max(Math.ceil((to - from) / step), 0);
  if (step === 1) scan(length);
  else spend(length);
  const part =
    step === 1
      ? items.slice(from, to)
      : Array.from({ length }, (_, index) => items[from + index * step] ?? null);
  if (value instanceof Sequence) return new Sequence(value.type, part as Value[]);
  if (Array.isArray(value)) return part;
  const text = typeof part === "string" ? part : (part as string[]).join("");
  return value instanceof Markup ? new Markup(text) : text;
}
