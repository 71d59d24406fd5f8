import { isMap, isScalar, isSeq, parseDocument } from "yaml";

/** A step down from a mapping by its key, or from a list to any of its items. */
export type Step = string | typeof ITEM;
export const ITEM = Symbol("item");

export interface CursorPath {
  /** The word under the cursor. */
  start: number;
  end: number;
  /** Leads to the mapping whose key, or to the value, is being typed. */
  path: Step[];
  expects: "key" | "value" | "either";
  /** The keys or items that stand beside it already. */
  siblings: string[];
}

const MARKER = "judgelensCursor";

/**
 * Finds where the cursor stands in half-typed YAML, by putting a marker there and parsing.
 * Undefined inside comments and prose.
 */
export function cursorPath(text: string, offset: number): CursorPath | undefined {
  const lineStart = text.slice(0, offset).lastIndexOf("\n") + 1;
  const typed = /(?:[\w.][\w./-]*(?::[\w./-]+)*)?$/.exec(text.slice(lineStart, offset))?.[0] ?? "";
  const start = offset - typed.length;
  const end = offset + (/^[\w./-]*/.exec(text.slice(offset))?.[0].length ?? 0);

  const [before, after] = [text.slice(0, start), text.slice(end)];
  const isAloneOnLine = /^ *$/.test(before.slice(lineStart)) && /^[ \t]*(#|\r|\n|$)/.test(after);
  const marked = `${before}${MARKER}${isAloneOnLine ? ":" : ""}${after}`;
  const found = search(parseDocument(marked).contents, []);
  return found && { ...found, start, end };
}

type Found = Omit<CursorPath, "start" | "end">;

function search(node: unknown, path: Step[]): Found | undefined {
  if (isMap(node)) {
    const siblings = node.items.map(({ key }) => textOf(key));
    if (siblings.includes(MARKER)) {
      const couldBeItem = path.at(-1) === ITEM && siblings.length === 1;
      return { path, siblings, expects: couldBeItem ? "either" : "key" };
    }
    return first(node.items, ({ key, value }) => search(value, [...path, textOf(key)]));
  }
  if (isSeq(node)) {
    const siblings = node.items.map(textOf);
    if (siblings.includes(MARKER)) {
      return { path: [...path, ITEM], siblings, expects: node.flow ? "value" : "either" };
    }
    return first(node.items, (item) => search(item, [...path, ITEM]));
  }
  return textOf(node) === MARKER ? { path, siblings: [], expects: "value" } : undefined;
}

function first<Item>(items: Item[], look: (item: Item) => Found | undefined): Found | undefined {
  return items.map(look).find((found) => found !== undefined);
}

function textOf(node: unknown): string {
  return isScalar(node) ? String(node.value) : "";
}
