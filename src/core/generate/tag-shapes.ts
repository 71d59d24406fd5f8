// Reads the shapes of a prompt's variables from its tags, in Jinja, Handlebars and Mustache alike.
// It is a guess, and so every row is rendered before it is kept.

import { type Shape, TEXT } from "./shapes";

const TAG = /\{\{[^]*?\}\}|\{%[^]*?%\}|\{[\p{L}_][^\s{}]*\}/gu;
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const PATH = new RegExp(String.raw`(?<![\p{L}\p{N}_@.])${NAME}(?:\.${NAME}|\.\d+)*`, "gu");
const FOR = new RegExp(String.raw`^for\s+(${NAME})(\s*,[^]*?)?\s+in\s+([^]*)`, "u");
const SECTION = new RegExp(
  String.raw`^#\s*(each\s+|with\s+)?([^\s|]+)(?:\s+as\s+\|\s*(${NAME})[^|]*\|)?$`,
  "u",
);
const HELPERS = new Set(["if", "unless", "else", "json", "role", "ifEquals", "unlessEquals"]);
const NUMERIC = /^\s*(?:(?:[<>]=?|[=!]=|[-+*/])\s*-?\d|\|\s*(?:round|abs|int|float)\b)/;
const LISTED = /^\s*\|\s*(?:join|sort|unique|select|reject|map)\b/;

/** How the prompt uses one value. */
class Use {
  readonly fields = new Map<string, Use>();
  item: Use | undefined;
  kind: "text" | "number" | "boolean" | "map" | undefined;

  at(steps: string[]): Use {
    const [step, ...rest] = steps;
    if (step === undefined) return this;
    if (/^\d+$/.test(step)) return this.each().at(rest);
    const field = this.fields.get(step) ?? new Use();
    this.fields.set(step, field);
    return field.at(rest);
  }

  each(): Use {
    return (this.item ??= new Use());
  }

  get shape(): Shape {
    if (this.kind === "map") return { kind: "map" };
    // A Mustache section that prints nothing of its own is a condition.
    const isLoop = this.item && (this.kind !== "boolean" || this.item.isUsed);
    if (this.item && isLoop) return { kind: "list", item: this.item.shape };
    if (this.fields.size === 0) return this.kind ? { kind: this.kind } : TEXT;
    const fields = [...this.fields].map(([name, use]) => [name, use.shape] as const);
    return { kind: "object", fields: Object.fromEntries(fields) };
  }

  private get isUsed(): boolean {
    return this.kind !== undefined || this.fields.size > 0 || this.item !== undefined;
  }
}

/** An open block. Its value goes by `alias`, or else is the context of the names inside it. */
interface Scope {
  use?: Use;
  alias?: string;
}

export function shapesInTags(texts: string[], names: string[]): Record<string, Shape> {
  const root = new Use();
  const scopes: Scope[] = [];

  function find(path: string): Use | undefined {
    const [first = "", ...rest] = path.replace(/^(\.\.\/|@root\.)+/, "").split(".");
    const aliased = scopes.findLast(({ alias }) => alias === first);
    if (aliased) return aliased.use?.at(rest);
    const context = scopes.findLast(({ use, alias }) => use && alias === undefined)?.use;
    if (first === "this" || path === ".") return context?.at(rest.filter(Boolean));
    if (names.includes(first)) return root.at([first, ...rest]);
    return HELPERS.has(first) ? undefined : context?.at([first, ...rest]);
  }

  function note(expression: string): Use | undefined {
    const isBareTest = /^(#?\s*(el|else )?if|#unless|\^)\s*(not\s+)?[^\s|=<>(]+$/.test(expression);
    const uses = [...expression.matchAll(PATH)].map(({ 0: path, index }) => {
      const after = expression.slice(index + path.length);
      const use = find(after.startsWith("(") ? path.replace(/\.?[^.]+$/, "") : path);
      if (!use) return undefined;
      if (after.startsWith("(") && /\.(items|keys|values|get)$/.test(path)) use.kind = "map";
      else if (LISTED.test(after)) use.each();
      else if (NUMERIC.test(after)) use.kind = "number";
      else if (isBareTest) use.kind ??= "boolean";
      else if (use.kind === undefined || use.kind === "boolean") use.kind = "text";
      return use;
    });
    return uses.find((use) => use !== undefined);
  }

  function open([, helper, path = "", alias]: RegExpExecArray): void {
    const use = find(path);
    if (use && !helper) use.kind ??= "boolean";
    scopes.push({ use: helper?.startsWith("with") ? use : use?.each(), alias });
  }

  for (const [tag] of texts.flatMap((text) => [...text.matchAll(TAG)])) {
    const body = tag
      .replace(/^\{+%?[-+~]?\s*|\s*[-+~]?%?\}+$/g, "")
      .replace(/\[\s*["']?([\p{L}\p{N}_]+)["']?\s*\]/gu, ".$1")
      .replace(/"[^"]*"|'[^']*'/g, '""')
      .replace(/\.\.\/|@root\./g, "");
    const [loop, section] = [FOR.exec(body), SECTION.exec(body)];
    if (loop) {
      const use = note(loop[3] ?? "");
      scopes.push({ alias: loop[1], use: loop[2] ? undefined : use?.each() });
    } else if (section) open(section);
    else if (/^(\/|endfor$)/.test(body)) scopes.pop();
    else if (body === ".") note("this");
    else if (!body.startsWith("!")) {
      note(body);
      if (/^[#^]/.test(body)) scopes.push({});
    }
  }
  return Object.fromEntries(names.map((name) => [name, root.at([name]).shape]));
}
