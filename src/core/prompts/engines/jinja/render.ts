import type { Hooks } from "../engine";
import { nested, sized, spend } from "../limits";
import { Evaluator } from "./evaluate";
import { Loop, Namespace } from "./globals";
import { str } from "./print";
import { Scope } from "./scope";
import {
  type Macro,
  type ParsedFile,
  pathOf,
  type Position,
  type Statement,
  type StatementOf,
  type Target,
} from "./syntax";
import {
  type Arguments,
  callable,
  Dict,
  Instance,
  isTrue,
  iterate,
  listOf,
  Refusal,
  Sequence,
  takes,
  toJson,
  Undefined,
  type Value,
} from "./values";

export type Files = Map<string, ParsedFile & { hooks: Hooks }>;

/** One file while it is rendered, together with those that it extends. */
interface Page {
  top: Scope;
  /** Each block's versions, the one that overrides the others first. */
  blocks: Map<string, StatementOf<"block">[]>;
  /** The file that it extends, once the tag is reached. It prints nothing of its own after that. */
  parent?: string;
}

/** Runs the statements of a prompt's files for one row. */
export class Renderer extends Evaluator {
  private readonly imported = new Map<string, Scope>();

  constructor(
    private readonly files: Files,
    row: Scope,
    private readonly printsJson: boolean,
  ) {
    super(row);
  }

  render(name: string): string {
    return this.file(name, { top: new Scope(this.row), blocks: new Map() });
  }

  hooksAt({ file }: Position): Hooks {
    return this.fileNamed(file).hooks;
  }

  private fileNamed(name: string): ParsedFile & { hooks: Hooks } {
    const file = this.files.get(name);
    if (!file) throw new Refusal(`there is no file ${name}`, "Check its path.");
    return file;
  }

  private file(name: string, page: Page): string {
    const { body, blocks } = this.fileNamed(name);
    spend(blocks.size * 4);
    for (const [key, block] of blocks)
      page.blocks.set(key, [...(page.blocks.get(key) ?? []), block]);
    if (blocks.size > 0) {
      const get = (key: string): Value | undefined => this.block(key, 0, page.top, page);
      page.top.names.set("self", new Instance("a template", { get }));
    }
    const text = this.run(body, page.top, page);
    const { parent } = page;
    page.parent = undefined;
    return parent === undefined ? text : text + this.inner(parent, page);
  }

  private inner(name: string, page: Page): string {
    return nested({ kind: "file", name }, () => this.file(name, page));
  }

  private run(body: Statement[], scope: Scope, page: Page): string {
    let text = "";
    for (const node of body) {
      spend(1);
      if (node.kind !== "text") this.at = node.at;
      text = sized(text + this.statement(node, scope, page));
    }
    return text;
  }

  private statement(node: Statement, scope: Scope, page: Page): string {
    const isSilent = page.parent !== undefined;
    switch (node.kind) {
      case "text":
        return isSilent ? "" : node.text;
      case "print":
        return isSilent ? "" : this.print(node, scope);
      case "if":
        return this.run(
          isTrue(this.evaluate(node.test, scope)) ? node.body : node.otherwise,
          scope,
          page,
        );
      case "for":
        return this.loop(node, this.evaluate(node.items, scope), 0, scope, page);
      case "set":
        return this.assign(node.target, this.evaluate(node.value, scope), scope);
      case "capture": {
        const inner = new Scope(scope);
        let value: Value = this.run(node.body, inner, node.target ? printing(page) : page);
        for (const filter of node.filters) value = this.applied("filter", filter, value, inner);
        return node.target ? this.assign(node.target, value, scope) : str(value);
      }
      case "with": {
        const inner = new Scope(scope);
        for (const [target, value] of node.bindings)
          this.assign(target, this.evaluate(value, scope), inner);
        return this.run(node.body, inner, page);
      }
      case "macro":
        return this.assign({ name: node.macro.name }, this.macro(node.macro, scope, page), scope);
      case "call":
        return str(this.call(node.call, scope, this.macro(node.caller, scope, page)));
      case "block": {
        if (isSilent) return "";
        const block = this.block(node.name, 0, node.scoped ? scope : page.top, page);
        return str(block?.call?.({ list: [], named: new Map() }) ?? "");
      }
      case "extends":
        if (isSilent) throw new Refusal("a file extends two others", "Keep one {% extends %}.");
        page.parent = node.file.path;
        return "";
      case "include": {
        const [{ path } = { path: "" }] = node.files.filter((file) => this.files.has(file.path));
        if (path === "" && node.mayBeAbsent) return "";
        const top = new Scope(node.withContext ? scope : new Scope());
        return this.inner(path || (node.files[0]?.path ?? "[]"), { top, blocks: new Map() });
      }
      case "import":
        return this.import(node, scope);
    }
  }

  private print({ value: node, at }: StatementOf<"print">, scope: Scope): string {
    const value = this.evaluate(node, scope);
    this.at = node.at;
    const hooks = this.hooksAt(at);
    const path = typeof value === "object" ? pathOf(node) : "";
    const isJson = this.printsJson && typeof value !== "string" && !(value instanceof Instance);
    return isJson || hooks.isThread(path) ? hooks.print(toJson(value), path) : str(value);
  }

  /** Gives the text that an assignment prints, which is none. */
  private assign(target: Target, value: Value, scope: Scope): string {
    if (Array.isArray(target)) {
      const items = listOf(value);
      if (items.length !== target.length) {
        const reason = `${target.length} names are given ${items.length} values`;
        throw new Refusal(reason, "For the keys and values of a map, loop over its .items().");
      }
      target.forEach((part, index) => this.assign(part, items[index] ?? null, scope));
    } else if (target.member === undefined) scope.names.set(target.name, value);
    else {
      const owner = scope.get(target.name);
      if (!(owner instanceof Namespace)) {
        const cure = `Start with {% set ${target.name} = namespace() %}.`;
        throw new Refusal("only the members of a namespace can be set", cure);
      }
      owner.values.set(target.member, value);
    }
    return "";
  }

  private loop(
    node: StatementOf<"for">,
    items: Value,
    depth: number,
    scope: Scope,
    page: Page,
  ): string {
    const loop = new Loop(node.test ? this.chosen(node, items, scope) : iterate(items), depth);
    const again = takes<null>("iterable", (_, inner) =>
      nested({ kind: "macro", name: "loop" }, () => this.loop(node, inner, depth + 1, scope, page)),
    );
    const state = new Instance(
      "a loop",
      loop,
      node.recursive ? (args) => again(null, args) : undefined,
    );
    let text: string | undefined;
    for (;;) {
      this.at = node.at;
      spend(3);
      const item = loop.next();
      if (item === undefined) return text ?? this.run(node.otherwise, new Scope(scope), page);
      const inner = new Scope(scope);
      if (node.readsLoop) inner.names.set("loop", state);
      this.assign(node.target, item, inner);
      text = sized((text ?? "") + this.run(node.body, inner, page));
    }
  }

  private *chosen(
    { target, test }: StatementOf<"for">,
    items: Value,
    scope: Scope,
  ): Generator<Value> {
    const inner = new Scope(scope);
    for (const item of iterate(items)) {
      this.assign(target, item, inner);
      if (!test || isTrue(this.evaluate(test, inner))) yield item;
    }
  }

  private macro(macro: Macro, scope: Scope, page: Page): Instance {
    const members = new Map([["name", macro.name]]);
    return new Instance("a macro", members, (args) =>
      nested({ kind: "macro", name: macro.name }, () =>
        this.run(macro.body, this.bind(macro, args, scope), printing(page)),
      ),
    );
  }

  private bind(
    { name, parameters, reads }: Macro,
    { list, named }: Arguments,
    outer: Scope,
  ): Scope {
    const scope = new Scope(outer);
    const unused = new Map(named);
    const take = (key: string): Value | undefined => {
      const value = unused.get(key);
      unused.delete(key);
      return value;
    };
    spend(parameters.length);
    const given = parameters.map((each, index) =>
      index < list.length ? list[index] : take(each.name),
    );
    for (const [index, parameter] of parameters.entries()) {
      const value = given[index];
      scope.names.set(parameter.name, value === undefined ? new Undefined() : value);
    }
    const wants = (key: string): boolean => reads.has(key) && !scope.names.has(key);
    if (wants("caller")) scope.names.set("caller", take("caller") ?? new Undefined());
    const extra = list.slice(parameters.length);
    const cure = `It takes: ${parameters.map((each) => each.name).join(", ") || "nothing"}.`;
    if (wants("varargs")) scope.names.set("varargs", new Sequence("tuple", extra));
    else if (extra.length > 0) throw new Refusal(`"${name}" is given too many arguments`, cure);
    const [stray] = unused.keys();
    if (wants("kwargs")) scope.names.set("kwargs", new Dict(unused));
    else if (stray) throw new Refusal(`"${name}" does not expect the argument "${stray}"`, cure);
    for (const [index, { name: key, fallback }] of parameters.entries())
      if (fallback && given[index] === undefined)
        scope.names.set(key, this.evaluate(fallback, scope));
    return scope;
  }

  /** One version of a block, as a function. `super` is the next. */
  private block(name: string, level: number, outer: Scope, page: Page): Instance | undefined {
    const version = page.blocks.get(name)?.[level];
    if (!version) return undefined;
    return callable(() => {
      if (version.required && level === 0)
        throw new Refusal(`the block "${name}" is required`, "Write it in the file that extends.");
      const scope = new Scope(outer);
      scope.names.set("super", this.block(name, level + 1, outer, page) ?? new Undefined());
      const call = { kind: "macro" as const, name: level === 0 ? name : `${name} ${level}` };
      return nested(call, () => this.run(version.body, scope, printing(page)));
    });
  }

  private import(
    { file: { path }, names, withContext }: StatementOf<"import">,
    scope: Scope,
  ): string {
    let top = withContext ? undefined : this.imported.get(path);
    if (!top) {
      top = new Scope(withContext ? scope.snapshot() : new Scope());
      this.inner(path, { top, blocks: new Map() });
      if (!withContext) this.imported.set(path, top);
    }
    const { names: exported } = top;
    const get = (name: string): Value | undefined =>
      name.startsWith("_") ? undefined : exported.get(name);
    for (const { name, member } of names) {
      const value = member === undefined ? new Instance("an imported file", { get }) : get(member);
      scope.names.set(name, value === undefined ? new Undefined() : value);
    }
    return "";
  }
}

/** Macros, blocks and captures print, even in a file that extends another. */
function printing({ top, blocks }: Page): Page {
  return { top, blocks };
}
