import type { Place } from "../../prompt-text";
import type { Value } from "./values";

/** A place in one of a prompt's files. */
export interface Position extends Place {
  file: string;
}

export interface ArgumentList {
  /** A key of `*` or `**` spreads its value. */
  items: { key?: string; value: Expression }[];
}

export interface Applied {
  name: string;
  args: ArgumentList;
  at: Position;
}

export type Expression = { at: Position } & (
  | { kind: "constant"; value: Value }
  | { kind: "name"; name: string; required?: boolean }
  | { kind: "member"; of: Expression; key: Expression; dotted: boolean; required?: boolean }
  | { kind: "slice"; of: Expression; bounds: (Expression | undefined)[] }
  | { kind: "list" | "tuple"; items: Expression[] }
  | { kind: "dict"; pairs: [Expression, Expression][] }
  | { kind: "not" | "negative" | "positive"; of: Expression }
  | { kind: "and" | "or"; left: Expression; right: Expression }
  | { kind: "binary"; operator: string; left: Expression; right: Expression }
  | { kind: "compare"; first: Expression; rest: { operator: string; value: Expression }[] }
  | { kind: "choice"; test: Expression; yes: Expression; no?: Expression }
  | { kind: "call"; of: Expression; args: ArgumentList }
  | ({ kind: "filter" | "test"; of: Expression } & Applied)
);

/** What is assigned to: a name, a member of a namespace, or several of these. */
export type Target = { name: string; member?: string } | Target[];

export interface Macro {
  name: string;
  parameters: { name: string; fallback?: Expression }[];
  body: Statement[];
  /** Every name that its body reads, as `varargs`, `kwargs` and `caller` change how it is called. */
  reads: Set<string>;
}

export interface FileName {
  path: string;
  at: Position;
}

export type Statement = { at: Position } & (
  | { kind: "text"; text: string }
  | { kind: "print"; value: Expression }
  | { kind: "if"; test: Expression; body: Statement[]; otherwise: Statement[] }
  | {
      kind: "for";
      target: Target;
      items: Expression;
      test?: Expression;
      recursive: boolean;
      readsLoop: boolean;
      body: Statement[];
      otherwise: Statement[];
    }
  | { kind: "set"; target: Target; value: Expression }
  /** A `set` block, or without a target a `filter` block. */
  | { kind: "capture"; target?: Target; filters: Applied[]; body: Statement[] }
  | { kind: "with"; bindings: [Target, Expression][]; body: Statement[] }
  | { kind: "macro"; macro: Macro }
  | { kind: "call"; call: ExpressionOf<"call">; caller: Macro }
  | { kind: "block"; name: string; scoped: boolean; required: boolean; body: Statement[] }
  | { kind: "extends"; file: FileName }
  | { kind: "include"; files: FileName[]; mayBeAbsent: boolean; withContext: boolean }
  /** Each name is given a member of the file, or without one the whole file. */
  | { kind: "import"; file: FileName; names: Alias[]; withContext: boolean }
);

export interface Alias {
  name: string;
  member?: string;
}

export type ExpressionOf<Kind> = Expression & { kind: Kind };
export type StatementOf<Kind> = Statement & { kind: Kind };

export interface ParsedFile {
  body: Statement[];
  blocks: Map<string, StatementOf<"block">>;
}

/** A reference as the template spells it, such as `reply.text`. */
export function pathOf(node: Expression): string {
  if (node.kind === "member") return `${pathOf(node.of)}.${pathOf(node.key)}`;
  if (node.kind === "name") return node.name;
  return node.kind === "constant" && typeof node.value !== "object" ? String(node.value) : "…";
}

/** Where a reference starts. */
export function rootOf(node: Expression): Expression {
  return node.kind === "member" ? rootOf(node.of) : node;
}

export function namesIn(target: Target): string[] {
  if (Array.isArray(target)) return target.flatMap(namesIn);
  return target.member === undefined ? [target.name] : [];
}
