// A report before it has a format. It holds plain text alone, so no writer can forget to escape.

export type Block =
  /** A page that lists every row has no need of a section of `someRows`. */
  | { kind: "heading"; level: 1 | 2; text: string; someRows?: true }
  | { kind: "paragraph"; text: string; strong?: boolean }
  | { kind: "list"; items: string[] }
  /** `more` counts the rows that were left out. */
  | { kind: "table"; columns: string[]; rows: string[][]; more: number; bars?: Bars }
  | { kind: "commands"; lines: string[] };

/** Places are shares of its length. */
export interface Bar {
  value: number;
  interval?: [number, number] | null;
  /** Where it starts, and where a line crosses it. */
  from?: number;
  mark?: number;
}

/** Beside the figures of one column, in a format that can draw. */
interface Bars {
  column: number;
  values: (Bar | undefined)[];
}

type Optional = string | false | undefined;

/** The most rows of one table. */
export const MOST_ROWS = 50;

export const NO_VALUE = "–";

export function title(text: string): Block[] {
  return [{ kind: "heading", level: 1, text }];
}

export function answer(text: string): Block[] {
  return [{ kind: "paragraph", text, strong: true }];
}

export function paragraphs(...texts: Optional[]): Block[] {
  return present(texts).map((text) => ({ kind: "paragraph", text }));
}

export function list(texts: Optional[]): Block[] {
  const items = present(texts);
  return items.length === 0 ? [] : [{ kind: "list", items }];
}

export function table(columns: string[], rows: string[][], total = rows.length): Block[] {
  const shown = rows.slice(0, MOST_ROWS);
  if (shown.length === 0) return [];
  return [{ kind: "table", columns, rows: shown, more: total - shown.length }];
}

/** `values` has an item for each of the table's rows. */
export function withBars(blocks: Block[], column: number, values: Bars["values"]): Block[] {
  const bars = { column, values: values.slice(0, MOST_ROWS) };
  return blocks.map((block) => (block.kind === "table" ? { ...block, bars } : block));
}

export function ofSomeRows(blocks: Block[]): Block[] {
  return blocks.map((block) => (block.kind === "heading" ? { ...block, someRows: true } : block));
}

/** Nothing, if it has no content. */
export function section(text: string, ...parts: Block[][]): Block[] {
  const blocks = parts.flat();
  return blocks.length === 0 ? [] : [{ kind: "heading", level: 2, text }, ...blocks];
}

export function joined(parts: Optional[], separator = " · "): string {
  return present(parts).join(separator);
}

function present(texts: Optional[]): string[] {
  return texts.filter((text): text is string => Boolean(text));
}
