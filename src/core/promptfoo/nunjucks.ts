// Nunjucks has Jinja's syntax and JavaScript's values. Its own package turns a template into code,
// so a template could do anything. Here a template can only read its variables.

import { isObject, type JsonObject } from "../json";
import { tokenize } from "../prompts/engines/jinja/lexer";
import { parse } from "../prompts/engines/jinja/parse";
import type { Expression, Position, Statement, Target } from "../prompts/engines/jinja/syntax";
import { bounded, sized, spend } from "../prompts/engines/limits";
import { Mistake, START } from "../prompts/prompt-text";
import { FILTERS, OPERATORS, printed, TESTS } from "./nunjucks-values";

/** A tag that is opened and never closed on its line, as in a snippet of code. */
const HALF_TAG = /\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$/m;
const MOST_REMEMBERED = 200;

type OnAbsent = (name: string) => void;

const parsed = new Map<string, Statement[]>();

/** Throws a `Mistake`. A variable that is missing prints nothing, and is given to `onAbsent`. */
export function fill(source: string, variables: JsonObject, onAbsent?: OnAbsent): string {
  if (!/\{[{%#]/.test(source)) return source;
  // Jinja drops a template's last line break, and Nunjucks does not.
  const body = parsed.get(source) ?? parse(tokenize("", `${source}\n`)).body;
  if (parsed.size >= MOST_REMEMBERED) parsed.clear();
  parsed.set(source, body);
  const run = new Run(onAbsent);
  return bounded(
    () => run.text(body, new Map(Object.entries(variables))),
    () => START,
  );
}

/** For a prompt or a variable, which promptfoo sends as it stands if it has half a tag. */
export function fillIfWhole(source: string, variables: JsonObject, onAbsent?: OnAbsent): string {
  const isText = HALF_TAG.test(source) && !/\{%\s*raw\s*%\}/.test(source);
  return isText ? source : fill(source, variables, onAbsent);
}

/** A copy of a value in which each text is changed. */
export function mapTexts(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => [key, mapTexts(one, change)]),
  );
}

type Names = Map<string, unknown>;

function unsupported(at: Position, what: string): Mistake {
  return new Mistake(at, `${what} is not supported in a template. Put its result in a variable.`);
}

class Run {
  constructor(private readonly onAbsent?: OnAbsent) {}

  text(body: Statement[], names: Names): string {
    return body.reduce((text, node) => sized(text + this.statement(node, names)), "");
  }

  private statement(node: Statement, names: Names): string {
    spend(1);
    switch (node.kind) {
      case "text":
        return node.text;
      case "print": {
        const value = this.value(node.value, names);
        if (value === undefined && node.value.kind === "name") this.onAbsent?.(node.value.name);
        return printed(value);
      }
      case "if":
        return this.text(this.value(node.test, names) ? node.body : node.otherwise, names);
      case "set":
        assign(node.target, this.value(node.value, names), names, node.at);
        return "";
      case "for":
        if (node.test || node.recursive) throw unsupported(node.at, "This kind of loop");
        return this.loop(node, names);
      default:
        throw unsupported(node.at, `The tag ${node.kind}`);
    }
  }

  private loop(node: Statement & { kind: "for" }, names: Names): string {
    const source = this.value(node.items, names);
    let items: unknown[] = typeof source === "string" || Array.isArray(source) ? [...source] : [];
    if (isObject(source) && Array.isArray(node.target)) items = Object.entries(source);
    const { length } = items;
    if (length === 0) return this.text(node.otherwise, names);
    // What the loop sets outlasts it, and its own names do not.
    const own = ["loop", ...[node.target].flat().flatMap((one) => ("name" in one ? one.name : []))];
    const outer = own.map((name) => [name, names.get(name)] as const);
    const text = items.reduce<string>((sofar, item, index0) => {
      const revindex = length - index0;
      const counts = { index: index0 + 1, index0, revindex, revindex0: revindex - 1, length };
      names.set("loop", { ...counts, first: index0 === 0, last: revindex === 1 });
      assign(node.target, item, names, node.at);
      spend(3);
      return sized(sofar + this.text(node.body, names));
    }, "");
    for (const [name, value] of outer) names.set(name, value);
    return text;
  }

  private value(node: Expression, names: Names): unknown {
    spend(1);
    const of = (child: Expression): unknown => this.value(child, names);
    switch (node.kind) {
      case "constant":
        return typeof node.value === "bigint" ? Number(node.value) : node.value;
      case "name":
        return node.name === "null" ? null : names.get(node.name);
      case "member": {
        const [owner, key] = [of(node.of), printed(of(node.key))];
        const value = memberOf(owner, key);
        if (value !== undefined || node.of.kind !== "name" || node.of.name !== "env") return value;
        const cure = "Put the value in the test's vars, or under env in the config.";
        throw new Mistake(node.at, `env.${key} is not read, as it could hold a key. ${cure}`);
      }
      case "list":
        return node.items.map(of);
      case "not":
        return !of(node.of);
      case "negative":
        return -Number(of(node.of));
      case "and":
        return of(node.left) && of(node.right);
      case "or": {
        const left = of(node.left);
        if (left) return left;
        return of(node.right);
      }
      case "choice":
        if (of(node.test)) return of(node.yes);
        return node.no ? of(node.no) : "";
      case "binary":
        return operate(node.operator, of(node.left), of(node.right), node.at);
      case "compare":
        return node.rest.reduce(
          (left, { operator, value }) => operate(operator, left, of(value), node.at),
          of(node.first),
        );
      case "filter":
      case "test": {
        const apply = (node.kind === "test" ? TESTS : FILTERS).get(node.name);
        if (!apply || node.args.items.some(({ key }) => key !== undefined))
          throw unsupported(node.at, `The ${node.kind} "${node.name}"`);
        return apply(of(node.of), ...node.args.items.map(({ value }) => of(value)));
      }
      default:
        throw unsupported(node.at, `A ${node.kind}`);
    }
  }
}

/** Only a value's own members, so that nothing leads to a function. */
function memberOf(owner: unknown, key: string): unknown {
  if (owner === undefined || owner === null) return undefined;
  return Object.getOwnPropertyDescriptor(Object(owner), key)?.value;
}

function operate(operator: string, left: unknown, right: unknown, at: Position): unknown {
  const apply = OPERATORS.get(operator);
  if (!apply) throw unsupported(at, `"${operator}"`);
  return apply(left, right);
}

function assign(target: Target, value: unknown, names: Names, at: Position): void {
  if (Array.isArray(target))
    target.forEach((part, index) => assign(part, memberOf(value, `${index}`), names, at));
  else if (target.member === undefined) names.set(target.name, value);
  else throw unsupported(at, "Setting a member");
}
