import { isLosslessNumber, LosslessNumber } from "lossless-json";
import { isObject, keysOf } from "../../../json";
import { scan, spend } from "../limits";
import { characters, lengthOf } from "./strings";

/** Python's values. A `bigint` is an int, a `number` is a float, and `null` is None. */
export type Value =
  | null
  | boolean
  | bigint
  | number
  | string
  | Value[]
  | Dict
  | Sequence
  | Stream
  | Markup
  | Instance
  | Undefined;

export interface Arguments {
  list: Value[];
  named: Map<string, Value>;
}

/** What Python would raise, or what is not done here. Its message is a clause, then a sentence. */
export class Refusal extends Error {
  constructor(
    reason: string,
    readonly cure = "Check the values it uses.",
  ) {
    super(reason);
  }
}

/** It is false, empty, and prints as nothing. Any other use of it is an error. */
export class Undefined {
  constructor(
    /** The reference that led nowhere. */
    readonly path?: string,
  ) {}
}

export class UndefinedUse extends Refusal {
  constructor(readonly path?: string) {
    super("a value that it computes with is undefined");
  }
}

/** What `escape`, `safe` and `tojson` give: text that is not escaped again. */
export class Markup {
  constructor(readonly text: string) {}
}

export class Sequence {
  constructor(
    readonly type: "tuple" | "range" | "dict_keys" | "dict_values" | "dict_items",
    readonly items: Value[],
    /** The names of a tuple's items. */
    readonly fields: string[] = [],
  ) {}
}

/** A generator, as `map` and `select` give. It is always true, and can be read once. */
export class Stream {
  constructor(readonly source: Iterator<Value>) {}
}

/** A macro, function, loop, namespace or imported file. */
export class Instance {
  constructor(
    readonly type: string,
    readonly members: { get(name: string): Value | undefined } = new Map(),
    readonly call?: (args: Arguments) => Value,
  ) {}
}

export class Dict {
  private readonly entries = new Map<unknown, [Value, Value]>();

  constructor(pairs: Iterable<[Value, Value]> = []) {
    for (const [key, value] of pairs) this.set(key, value);
  }

  get size(): number {
    return this.entries.size;
  }

  get(key: Value): Value | undefined {
    return this.entries.get(hashOf(key))?.[1];
  }

  set(key: Value, value: Value): void {
    spend(3);
    const hash = hashOf(key);
    const [first = key] = this.entries.get(hash) ?? [];
    this.entries.set(hash, [first, value]);
  }

  delete(key: Value): void {
    this.entries.delete(hashOf(key));
  }

  pairs(): [Value, Value][] {
    spend(this.size);
    return [...this.entries.values()];
  }
}

/** Equal keys, such as 1, 1.0 and True, have the same hash. */
function hashOf(value: Value): unknown {
  const key = plain(value);
  if (typeof key === "string") {
    scan(key.length);
    return `"${key}`;
  }
  if (typeof key === "boolean" || Number.isInteger(key)) return BigInt(key as number);
  if (key instanceof Undefined) return undefined;
  if (isTuple(key)) {
    spend(key.items.length);
    const parts = key.items.map((item) => String(hashOf(item)));
    const hash = `(${parts.map((part) => `${part.length}:${part}`).join("")}`;
    scan(hash.length);
    return hash;
  }
  if (key === null || typeof key !== "object") return key;
  throw new Refusal(`${typeOf(key)} cannot be a key`);
}

export function tuple(...items: Value[]): Sequence {
  return new Sequence("tuple", items);
}

export function isTuple(value: Value): value is Sequence & { type: "tuple" } {
  return value instanceof Sequence && value.type === "tuple";
}

export function callable(call: (args: Arguments) => Value): Instance {
  return new Instance("a function", undefined, call);
}

/** Markup as ordinary text, and all else as it is. */
export function plain(value: Value): Exclude<Value, Markup> {
  return value instanceof Markup ? value.text : value;
}

export function isNumeric(value: Value): value is boolean | bigint | number {
  return typeof value === "bigint" || typeof value === "number" || typeof value === "boolean";
}

/** For messages. */
export function typeOf(value: Value): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return "True or False";
  if (typeof value === "bigint") return "a whole number";
  if (typeof value === "number") return "a decimal number";
  if (typeof value === "string" || value instanceof Markup) return "text";
  if (Array.isArray(value)) return "a list";
  if (value instanceof Dict) return "a map";
  if (value instanceof Stream) return "a generator";
  if (value instanceof Sequence) return `a ${value.type}`;
  return value instanceof Instance ? value.type : "an undefined value";
}

/** The error for values that do not suit. */
export function unsuited(reason: string, ...values: Value[]): Refusal {
  const absent = values.find((value) => value instanceof Undefined);
  if (absent) return new UndefinedUse(absent.path);
  if (values.some((value) => value instanceof Stream))
    return new Refusal(reason, "Add | list after the filter that gives it.");
  const types = values.map((value) => typeof value);
  if (types.includes("string") && values.some(isNumeric))
    return new Refusal(reason, "Convert one of them with | int, | float or | string.");
  return new Refusal(reason);
}

export function isTrue(value: Value): boolean {
  if (value instanceof Markup) return value.text !== "";
  if (typeof value !== "object") return Boolean(value) || Number.isNaN(value);
  return value instanceof Stream || value instanceof Instance || (sizeOf(value) ?? 0) > 0;
}

export function sizeOf(value: Value): number | undefined {
  const bare = plain(value);
  if (typeof bare === "string") return lengthOf(bare);
  if (Array.isArray(bare)) return bare.length;
  if (bare instanceof Sequence) return bare.items.length;
  if (bare instanceof Dict) return bare.size;
  return bare instanceof Undefined ? 0 : undefined;
}

/** A list is read as it changes, and a generator only as far as is needed. */
export function* iterate(value: Value): Generator<Value, void> {
  const source = sourceOf(plain(value));
  for (let step = source.next(); !step.done; step = source.next()) {
    spend(1);
    yield step.value;
  }
}

function sourceOf(value: Value): Iterator<Value> {
  if (Array.isArray(value)) return value.values();
  if (typeof value === "string") return characters(value).values();
  if (value instanceof Sequence) return value.items.values();
  if (value instanceof Stream) return value.source;
  if (value instanceof Undefined) return [].values();
  if (!(value instanceof Dict)) throw new Refusal(`${typeOf(value)} has no items to go through`);
  const keys = value.pairs().map(([key]) => key);
  return keys.values();
}

export function listOf(value: Value): Value[] {
  return [...iterate(value)];
}

export function asString(value: Value): string {
  const text = plain(value);
  if (typeof text === "string") return text;
  throw unsuited(`text is needed where there is ${typeOf(value)}`, value);
}

export function asInteger(value: Value): number {
  if (typeof value === "bigint" || typeof value === "boolean") return Number(value);
  throw unsuited(`a whole number is needed where there is ${typeOf(value)}`, value);
}

/** A row's value as Python's `json` would read it. It is a copy, which the template may change. */
export function fromJson(json: unknown): Value {
  if (isLosslessNumber(json))
    return /^-?\d+$/.test(json.value) ? BigInt(json.value) : Number(json.value);
  if (typeof json === "number") return Number.isSafeInteger(json) ? BigInt(json) : json;
  if (typeof json === "string" || typeof json === "boolean" || typeof json === "bigint")
    return json;
  if (Array.isArray(json)) return json.map(fromJson);
  if (!isObject(json)) return null;
  const keys = keysOf(json).filter((key) => json[key] !== undefined);
  return new Dict(keys.map((key) => [key, fromJson(json[key])]));
}

export function toJson(value: Value): unknown {
  spend(1);
  const bare = plain(value);
  if (typeof bare === "string") scan(bare.length);
  if (typeof bare === "bigint") return new LosslessNumber(String(bare));
  if (bare === null || typeof bare !== "object") return bare;
  if (bare instanceof Undefined) return undefined;
  if (!(bare instanceof Dict)) return listOf(bare).map(toJson);
  return Object.fromEntries(bare.pairs().map(([key, item]) => [toJson(key), toJson(item)]));
}

export type Builtin<Self = Value> = (self: Self, args: Arguments) => Value;

/** Gives a function Python's way of taking arguments. Those without a default are required. */
export function takes<Self = Value>(
  parameters: string,
  run: (self: Self, ...values: Value[]) => Value,
): Builtin<Self> {
  const names = parameters.split(" ").filter(Boolean);
  return (self, { list, named }) => {
    const values: (Value | undefined)[] = [...list];
    const cure = names.length > 0 ? `It takes: ${names.join(", ")}.` : "It takes none.";
    for (const [name, value] of named) {
      const index = names.indexOf(name);
      if (index < list.length) throw new Refusal(`the argument "${name}" is not expected`, cure);
      values[index] = value;
    }
    if (list.length > names.length) throw new Refusal("a call has too many arguments", cure);
    const lacking = names.find((_, index) => index < run.length - 1 && values[index] === undefined);
    if (lacking) throw new Refusal(`the argument "${lacking}" is missing`, cure);
    return run(self, ...(values as Value[]));
  };
}
