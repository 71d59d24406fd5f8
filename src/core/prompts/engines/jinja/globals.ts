import { allowItems, spend } from "../limits";
import { equals } from "./compare";
import { update } from "./methods";
import {
  type Arguments,
  asInteger,
  callable,
  Dict,
  Instance,
  Refusal,
  Sequence,
  takes,
  Undefined,
  type Value,
} from "./values";

/** The only value whose members a template can set. */
export class Namespace extends Instance {
  constructor(readonly values: Dict) {
    super("a namespace", values);
  }
}

function range({ list, named }: Arguments): Value {
  if (list.length < 1 || list.length > 3 || named.size > 0)
    throw new Refusal("range takes one, two or three numbers");
  list.forEach(asInteger);
  const bounds = (list.length === 1 ? [0n, ...list] : list) as (bigint | boolean)[];
  const [start = 0n, stop = 0n, step = 1n] = bounds.map(BigInt);
  if (step === 0n) throw new Refusal("a range has a step of zero");
  const length = Math.max(Math.ceil(Number(stop - start) / Number(step)), 0);
  allowItems(length);
  spend(length * Math.ceil(String(start).length / 20 + String(stop).length / 20));
  const items = Array.from({ length }, (_, index) => start + BigInt(index) * step);
  return new Sequence("range", items);
}

function cycler({ list }: Arguments): Value {
  if (list.length === 0) throw new Refusal("cycler needs a value");
  let index = 0;
  const current = (): Value => list[index % list.length] ?? null;
  const members = new Map<string, () => Value>([
    ["current", current],
    ["next", () => callable(() => list[index++ % list.length] ?? null)],
    ["reset", () => callable(() => ((index = 0), null))],
  ]);
  return new Instance("a cycler", { get: (name) => members.get(name)?.() });
}

const joiner = takes<null>("sep", (_, separator = ", ") => {
  let calls = 0;
  return callable(() => (calls++ === 0 ? "" : separator));
});

export const GLOBALS = new Map<string, Value>(
  Object.entries({
    range: callable(range),
    dict: callable((args) => update(new Dict(), args)),
    namespace: callable((args) => new Namespace(update(new Dict(), args))),
    cycler: callable(cycler),
    joiner: callable((args) => joiner(null, args)),
    lipsum: callable(() => {
      throw new Refusal("lipsum gives other words each time", "Write the text in the prompt.");
    }),
  }),
);

/** A `for` loop's items. It reads ahead only when asked, as the body may change what comes next. */
export class Loop {
  private readonly items: Value[] = [];
  private index = -1;
  private lastChange?: Value;

  constructor(
    private readonly source: Iterator<Value>,
    private readonly depth: number,
  ) {}

  next(): Value | undefined {
    return this.itemAt(++this.index);
  }

  private itemAt(index: number): Value | undefined {
    while (this.items.length <= index) {
      const step = this.source.next();
      if (step.done) break;
      this.items.push(step.value);
    }
    return this.items[index];
  }

  private get length(): number {
    this.itemAt(Infinity);
    return this.items.length;
  }

  /** The members of `loop`. */
  get(name: string): Value | undefined {
    const { index } = this;
    switch (name) {
      case "index":
      case "index0":
        return BigInt(index + Number(name === "index"));
      case "revindex":
      case "revindex0":
        return BigInt(this.length - index - Number(name === "revindex0"));
      case "depth":
      case "depth0":
        return BigInt(this.depth + Number(name === "depth"));
      case "length":
        return BigInt(this.length);
      case "first":
        return index === 0;
      case "last":
        return this.itemAt(index + 1) === undefined;
      case "previtem":
      case "nextitem": {
        const item = this.itemAt(index + (name === "nextitem" ? 1 : -1));
        return item === undefined ? new Undefined() : item;
      }
      case "cycle":
        return callable(({ list }) => {
          if (list.length === 0) throw new Refusal("loop.cycle needs a value");
          return list[this.index % list.length] ?? null;
        });
      case "changed":
        return callable(({ list }) => {
          const isSame = this.lastChange !== undefined && equals(this.lastChange, list);
          this.lastChange = list;
          return !isSame;
        });
    }
    return undefined;
  }
}
