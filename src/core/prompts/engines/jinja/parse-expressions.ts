import type { Mistake } from "../../prompt-text";
import { invalid, type Token } from "./lexer";
import type { Applied, ArgumentList, Expression, Position } from "./syntax";
import type { Value } from "./values";

const CONSTANTS = new Map<string, Value>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "in"];
/** From the loosest to the tightest. */
const OPERATORS = [["+", "-"], ["~"], ["*", "/", "//", "%"], ["**"]];

/** Reads expressions, with Jinja's precedence, which is not quite Python's. */
export class ExpressionParser {
  /** Every name that was read so far, in order. */
  protected readonly reads: string[] = [];
  private index = 0;

  constructor(private readonly tokens: Token[]) {}

  protected peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  protected next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** Whether these words or symbols come next. */
  protected sees(...texts: string[]): boolean {
    return texts.every((text, ahead) => {
      const token = this.peek(ahead);
      return token.text === text && (token.kind === "name" || token.kind === "symbol");
    });
  }

  protected accept(...texts: string[]): boolean {
    if (!this.sees(...texts)) return false;
    this.index += texts.length;
    return true;
  }

  protected expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(`"${text}"`);
  }

  protected name(): string {
    if (this.peek().kind !== "name") throw this.unexpected("a name");
    return this.next().text;
  }

  private unexpected(wanted: string): Mistake {
    const { at, text } = this.peek();
    return invalid(at, `${wanted} should come here, and not "${text}"`);
  }

  /** Reads items with commas between them, and the bracket after them. */
  protected listUntil<Item>(closing: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(closing)) {
      items.push(item());
      if (!this.sees(closing) && !this.accept(",")) throw this.unexpected(`"," or "${closing}"`);
    }
    return items;
  }

  /** One expression, or a tuple of several. */
  protected tuple(item = (): Expression => this.expression()): Expression {
    const first = item();
    if (!this.sees(",")) return first;
    const items = [first];
    while (this.accept(",") && !["}}", "%}", ")"].some((end) => this.sees(end))) items.push(item());
    return { kind: "tuple", items, at: first.at };
  }

  protected expression(): Expression {
    let yes = this.or();
    while (this.accept("if")) {
      const test = this.or();
      const no = this.accept("else") ? this.expression() : undefined;
      yes = { kind: "choice", test, yes, no, at: yes.at };
    }
    return yes;
  }

  protected or(): Expression {
    let left = this.and();
    while (this.accept("or")) left = { kind: "or", left, right: this.and(), at: left.at };
    return left;
  }

  private and(): Expression {
    let left = this.not();
    while (this.accept("and")) left = { kind: "and", left, right: this.not(), at: left.at };
    return left;
  }

  private not(): Expression {
    const { at } = this.peek();
    if (this.accept("not")) return { kind: "not", of: this.not(), at };
    const first = this.binary();
    const rest: { operator: string; value: Expression }[] = [];
    for (;;) {
      const operator = this.accept("not", "in")
        ? "not in"
        : COMPARISONS.find((each) => this.accept(each));
      if (!operator) return rest.length > 0 ? { kind: "compare", first, rest, at } : first;
      rest.push({ operator, value: this.binary() });
    }
  }

  private binary(level = 0): Expression {
    const operators = OPERATORS[level];
    if (!operators) return this.filtered(this.unary());
    let left = this.binary(level + 1);
    while (operators.some((each) => this.sees(each))) {
      const { text: operator, at } = this.next();
      left = { kind: "binary", operator, left, right: this.binary(level + 1), at };
    }
    return left;
  }

  private unary(): Expression {
    const { at } = this.peek();
    if (this.accept("-")) return { kind: "negative", of: this.unary(), at };
    if (this.accept("+")) return { kind: "positive", of: this.unary(), at };
    return this.postfixed(this.primary());
  }

  private primary(): Expression {
    const { kind, text, at } = this.peek();
    if (kind === "name") {
      const value = CONSTANTS.get(this.next().text);
      if (value !== undefined) return { kind: "constant", value, at };
      this.reads.push(text);
      return { kind: "name", name: text, at };
    }
    if (kind === "string") {
      let value = "";
      while (this.peek().kind === "string") value += this.next().text;
      return { kind: "constant", value, at };
    }
    if (kind === "integer" || kind === "float") {
      const digits = this.next().text.replaceAll("_", "");
      const value = kind === "float" ? Number(digits) : BigInt(digits);
      return { kind: "constant", value, at };
    }
    if (this.accept("(", ")")) return { kind: "tuple", items: [], at };
    if (this.accept("(")) {
      const inner = this.tuple();
      this.expect(")");
      return inner;
    }
    if (this.accept("["))
      return { kind: "list", items: this.listUntil("]", () => this.expression()), at };
    if (this.accept("{"))
      return { kind: "dict", pairs: this.listUntil("}", () => this.pair()), at };
    throw this.unexpected("a value");
  }

  private pair(): [Expression, Expression] {
    const key = this.expression();
    this.expect(":");
    return [key, this.expression()];
  }

  private postfixed(first: Expression): Expression {
    for (let of = first; ;) {
      const { at } = this.peek();
      if (this.accept(".")) {
        const dotted = this.peek().kind !== "integer";
        const key: Expression = dotted
          ? { kind: "constant", value: this.name(), at }
          : this.primary();
        of = { kind: "member", of, key, dotted, at };
      } else if (this.accept("[")) of = this.subscript(of, at);
      else if (this.sees("(")) of = { kind: "call", of, args: this.argumentList(), at: of.at };
      else return of;
    }
  }

  private subscript(of: Expression, at: Position): Expression {
    const bound = (): Expression | undefined =>
      this.sees(":") || this.sees("]") ? undefined : this.expression();
    const key = this.sees(":") ? undefined : this.expression();
    const bounds = [key];
    while (bounds.length < 3 && this.accept(":")) bounds.push(bound());
    this.expect("]");
    if (key && bounds.length === 1) return { kind: "member", of, key, dotted: false, at };
    return { kind: "slice", of, bounds, at };
  }

  private filtered(first: Expression): Expression {
    for (let of = first; ;) {
      if (this.accept("|")) of = { kind: "filter", of, ...this.applied() };
      else if (this.accept("is", "not")) of = { kind: "not", of: this.test(of), at: of.at };
      else if (this.accept("is")) of = this.test(of);
      else if (this.sees("(")) of = { kind: "call", of, args: this.argumentList(), at: of.at };
      else return of;
    }
  }

  protected applied(): Applied {
    const { at } = this.peek();
    const name = this.name();
    return { name, args: this.sees("(") ? this.argumentList() : { items: [] }, at };
  }

  /** A test may have one argument without brackets, as in `n is divisibleby 3`. */
  private test(of: Expression): Expression {
    const hasBrackets = this.peek(1).text === "(";
    const applied = this.applied();
    const startsValue =
      this.peek().kind === "symbol"
        ? this.sees("[") || this.sees("{")
        : !["else", "or", "and"].some((word) => this.sees(word));
    if (startsValue && !hasBrackets)
      applied.args.items.push({ value: this.postfixed(this.primary()) });
    return { kind: "test", of, ...applied };
  }

  private argumentList(): ArgumentList {
    const { at } = this.next();
    const items = this.listUntil(")", () => {
      let key = ["*", "**"].find((star) => this.accept(star));
      if (!key && this.peek().kind === "name" && this.sees(this.peek().text, "=")) {
        key = this.name();
        this.next();
      }
      return { key, value: this.expression() };
    });
    if (items.some(({ key }, index) => !key && items[index - 1]?.key))
      throw invalid(at, "an argument without a name follows one with a name", "Put it first.");
    return { items };
  }
}
