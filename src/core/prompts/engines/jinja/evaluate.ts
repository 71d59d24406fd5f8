import type { Hooks } from "../engine";
import { spend } from "../limits";
import { calculate } from "./arithmetic";
import { COMPARISONS } from "./compare";
import { apply } from "./filters";
import { memberOf, sliceOf } from "./members";
import { DICT_METHODS } from "./methods";
import type { Scope } from "./scope";
import {
  type Applied,
  type ArgumentList,
  type Expression,
  type ExpressionOf,
  pathOf,
  type Position,
  rootOf,
} from "./syntax";
import {
  type Arguments,
  asString,
  Dict,
  Instance,
  isNumeric,
  isTrue,
  iterate,
  Refusal,
  Sequence,
  typeOf,
  Undefined,
  unsuited,
  type Value,
} from "./values";

/** Gives the values of expressions while one row is rendered. */
export abstract class Evaluator {
  /** The place that was reached, where any error is reported. */
  at?: Position;

  constructor(protected readonly row: Scope) {}

  protected abstract hooksAt(at: Position): Hooks;

  protected evaluate(node: Expression, scope: Scope): Value {
    spend(1);
    switch (node.kind) {
      case "constant":
        return node.value;
      case "name":
      case "member":
        return this.reference(node, scope);
      case "list":
        return node.items.map((item) => this.evaluate(item, scope));
      case "tuple":
        return new Sequence(
          "tuple",
          node.items.map((item) => this.evaluate(item, scope)),
        );
      case "dict":
        spend(4 * node.pairs.length + 4);
        return new Dict(
          node.pairs.map(([key, item]) => [this.evaluate(key, scope), this.evaluate(item, scope)]),
        );
      case "not":
        return !isTrue(this.evaluate(node.of, scope));
      case "and":
      case "or": {
        const left = this.evaluate(node.left, scope);
        return isTrue(left) === (node.kind === "or") ? left : this.evaluate(node.right, scope);
      }
      case "choice": {
        const chosen = isTrue(this.evaluate(node.test, scope)) ? node.yes : node.no;
        return chosen ? this.evaluate(chosen, scope) : new Undefined();
      }
      case "negative":
      case "positive": {
        const value = this.evaluate(node.of, scope);
        this.at = node.at;
        if (!isNumeric(value)) throw unsuited(`${typeOf(value)} cannot have a sign`, value);
        return calculate("*", value, node.kind === "negative" ? -1n : 1n);
      }
      case "binary": {
        const left = this.evaluate(node.left, scope);
        const right = this.evaluate(node.right, scope);
        this.at = node.at;
        return calculate(node.operator, left, right);
      }
      case "compare": {
        let left = this.evaluate(node.first, scope);
        for (const { operator, value } of node.rest) {
          const right = this.evaluate(value, scope);
          this.at = node.at;
          if (!COMPARISONS[operator]?.(left, right)) return false;
          left = right;
        }
        return true;
      }
      case "slice": {
        const value = this.evaluate(node.of, scope);
        const bounds = node.bounds.map((bound) => (bound ? this.evaluate(bound, scope) : null));
        this.at = node.at;
        return sliceOf(value, bounds);
      }
      case "filter":
      case "test":
        return this.applied(node.kind, node, this.evaluate(node.of, scope), scope);
      case "call":
        return this.call(node, scope);
    }
  }

  protected applied(kind: "filter" | "test", node: Applied, value: Value, scope: Scope): Value {
    const args = this.argumentsOf(node.args, scope);
    this.at = node.at;
    return apply(kind, node.name, value, args);
  }

  protected call(node: ExpressionOf<"call">, scope: Scope, caller?: Value): Value {
    const { of } = node;
    const callee = of.kind === "member" ? this.member(of, scope, true) : this.evaluate(of, scope);
    const args = this.argumentsOf(node.args, scope);
    if (caller) args.named.set("caller", caller);
    this.at = node.at;
    spend(4);
    if (callee instanceof Instance && callee.call) return callee.call(args);
    throw new Refusal(
      `there is no ${of.kind === "member" ? "method" : "macro or function"} "${pathOf(of)}"`,
      "Use a filter, or a method that Python has for that value.",
    );
  }

  private argumentsOf({ items }: ArgumentList, scope: Scope): Arguments {
    const args: Arguments = { list: [], named: new Map() };
    for (const { key, value: node } of items) {
      const value = this.evaluate(node, scope);
      if (key === undefined) args.list.push(value);
      else if (key === "*") for (const item of iterate(value)) args.list.push(item);
      else if (key !== "**") args.named.set(key, value);
      else if (!(value instanceof Dict)) throw unsuited("** needs a map", value);
      else for (const [name, item] of value.pairs()) args.named.set(asString(name), item);
    }
    return args;
  }

  /** Jinja would print nothing for a value that the row lacks. Here the row is refused. */
  private reference(node: ExpressionOf<"name" | "member">, scope: Scope): Value {
    const found = node.kind === "name" ? scope.get(node.name) : this.member(node, scope);
    if (found !== undefined && found !== null) return found;
    const root = rootOf(node);
    const isOwn = node.kind === "name" && scope.isLocal(node.name);
    if (!node.required || isOwn) return found === null ? null : new Undefined(pathOf(node));
    this.at = root.at;
    if (node.kind === "name" && found === undefined && this.row.get(node.name) !== undefined) {
      const cure = 'Add "with context" to the tag that imports or includes its file.';
      throw new Refusal(`"${node.name}" cannot be seen from here`, cure);
    }
    this.hooksAt(root.at).need(undefined, pathOf(node), root.at);
    return new Undefined(pathOf(node));
  }

  private member(node: ExpressionOf<"member">, scope: Scope, isCalled = false): Value | undefined {
    const owner = this.evaluate(node.of, scope);
    const key = this.evaluate(node.key, scope);
    this.at = rootOf(node).at;
    if (owner instanceof Undefined && !isCalled) {
      if (node.required) return undefined;
      // Jinja fails here too, unless the front matter says that the value may be left out.
      if (owner.path) this.hooksAt(node.at).need(undefined, owner.path, this.at);
      if (owner.path) return owner;
    }
    if (owner instanceof Dict && node.dotted && !isCalled && DICT_METHODS.has(asString(key))) {
      const [path, name] = [pathOf(node.of), asString(key)];
      const cure = `Write ${path}["${name}"] for the field, or ${path}.${name}() for the method.`;
      throw new Refusal(`Jinja reads ${path}.${name} as a method of the map`, cure);
    }
    // Jinja finds nothing here, so a test of it would be false in silence.
    if (key === "length" && (Array.isArray(owner) || typeof owner === "string"))
      throw new Refusal("Jinja has no .length", `Write ${pathOf(node.of)} | length.`);
    return memberOf(owner, key, node.dotted);
  }
}
