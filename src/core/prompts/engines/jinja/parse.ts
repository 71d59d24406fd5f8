import { Mistake } from "../../prompt-text";
import { invalid, type Token } from "./lexer";
import { ExpressionParser } from "./parse-expressions";
import {
  type Alias,
  type Applied,
  type Expression,
  type FileName,
  type Macro,
  namesIn,
  type ParsedFile,
  type Position,
  type Statement,
  type Target,
} from "./syntax";

const LEAVE_LOOP = "Choose the items in the loop's tag, as in {% for x in items if x.shown %}.";
/** Tags of Jinja's extensions and of its relatives, and what to write in their place. */
const OTHER_TAGS = new Map([
  ["break", LEAVE_LOOP],
  ["continue", LEAVE_LOOP],
  ["do", "Write {% set _ = … %}."],
  ["elseif", "Write {% elif %}."],
  ["verbatim", "Write {% raw %}."],
  ["autoescape", "Remove it, and write | escape where a value needs it."],
]);

export function parse(tokens: Token[]): ParsedFile {
  return new Parser(tokens).file();
}

/** Reads tags. */
class Parser extends ExpressionParser {
  private readonly blocks: ParsedFile["blocks"] = new Map();

  file(): ParsedFile {
    try {
      return { body: this.statements([]), blocks: this.blocks };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw invalid(this.peek().at, "it nests too deeply", "Nest fewer tags and brackets.");
    }
  }

  /** Reads up to one of these tags, and stops before its name. */
  private statements(ends: string[], opened?: Position): Statement[] {
    const body: Statement[] = [];
    for (;;) {
      const { kind, text, at } = this.next();
      if (kind === "end" && opened) throw invalid(opened, `this tag has no {% ${ends.at(-1)} %}`);
      if (kind === "end") return body;
      if (kind === "text") body.push({ kind, text, at });
      else if (text === "{{") {
        body.push({ kind: "print", value: this.tuple(), at });
        this.expect("}}");
      } else if (ends.some((end) => this.sees(end))) return body;
      else {
        body.push(this.statement(ends.at(-1)));
        this.expect("%}");
      }
    }
  }

  private body(opened: Position, ...ends: string[]): Statement[] {
    this.accept(":");
    this.expect("%}");
    return this.statements(ends, opened);
  }

  private bodyThrough(opened: Position, end: string): Statement[] {
    const body = this.body(opened, end);
    this.next();
    return body;
  }

  private statement(awaited?: string): Statement {
    const { at } = this.peek();
    const tag = this.name();
    switch (tag) {
      case "if":
        return this.condition(at);
      case "for":
        return this.loop(at);
      case "set": {
        const target = this.target();
        if (this.accept("=")) return { kind: "set", target, value: this.tuple(), at };
        const filters = this.filters();
        return { kind: "capture", target, filters, body: this.bodyThrough(at, "endset"), at };
      }
      case "filter": {
        const filters = [this.applied(), ...this.filters()];
        return { kind: "capture", filters, body: this.bodyThrough(at, "endfilter"), at };
      }
      case "with": {
        const bindings = this.sees("%}") ? [] : this.separated(() => this.binding());
        return { kind: "with", bindings, body: this.bodyThrough(at, "endwith"), at };
      }
      case "macro":
        return { kind: "macro", macro: this.macro(this.name(), this.parameters(), at, tag), at };
      case "call": {
        const parameters = this.sees("(") ? this.parameters() : [];
        const call = this.expression();
        if (call.kind !== "call")
          throw invalid(at, "this calls nothing", "Write {% call NAME() %}.");
        return { kind: "call", call, caller: this.macro("caller", parameters, at, tag), at };
      }
      case "block":
        return this.block(at);
      case "print":
        return { kind: "print", value: this.expression(), at };
      case "extends":
        return { kind: "extends", file: fileName(this.expression()), at };
      case "include": {
        const named = this.expression();
        const files = (named.kind === "list" ? named.items : [named]).map(fileName);
        const mayBeAbsent = this.accept("ignore", "missing");
        return { kind: "include", files, mayBeAbsent, withContext: this.context(true), at };
      }
      case "import":
      case "from": {
        const file = fileName(this.expression());
        this.expect(tag === "from" ? "import" : "as");
        const names = tag === "from" ? this.separated(() => this.alias()) : [{ name: this.name() }];
        return { kind: "import", file, names, withContext: this.context(false), at };
      }
    }
    const cure = OTHER_TAGS.get(tag);
    if (cure) throw new Mistake(at, `The tag {% ${tag} %} is not available. ${cure}`);
    if (!/^(end|else$|elif$)/.test(tag)) throw invalid(at, `there is no tag {% ${tag} %}`);
    throw invalid(at, `{% ${tag} %} ${awaited ? `comes before {% ${awaited} %}` : "ends nothing"}`);
  }

  private condition(at: Position): Statement {
    const test = this.tuple(() => this.or());
    const body = this.body(at, "elif", "else", "endif");
    const end = this.name();
    if (end === "elif") return { kind: "if", test, body, otherwise: [this.condition(at)], at };
    const otherwise = end === "else" ? this.bodyThrough(at, "endif") : [];
    return { kind: "if", test, body, otherwise, at };
  }

  private loop(at: Position): Statement {
    const target = this.target();
    if (namesIn(target).includes("loop"))
      throw invalid(at, '"loop" is the name of the loop itself', "Choose another name.");
    this.expect("in");
    const items = this.tuple(() => this.or());
    const test = this.accept("if") ? this.expression() : undefined;
    const recursive = this.accept("recursive");
    const start = this.reads.length;
    const body = this.body(at, "else", "endfor");
    const readsLoop = recursive || this.reads.includes("loop", start);
    const otherwise = this.name() === "else" ? this.bodyThrough(at, "endfor") : [];
    return { kind: "for", target, items, test, recursive, readsLoop, body, otherwise, at };
  }

  private block(at: Position): Statement {
    const name = this.name();
    const scoped = this.accept("scoped");
    const required = this.accept("required");
    if (scoped) this.reads.push("loop");
    const body = this.bodyThrough(at, "endblock");
    this.accept(name);
    if (this.blocks.has(name))
      throw invalid(at, `there are two blocks named "${name}"`, "Rename one.");
    const block = { kind: "block" as const, name, scoped, required, body, at };
    this.blocks.set(name, block);
    return block;
  }

  private macro(name: string, parameters: Macro["parameters"], at: Position, tag: string): Macro {
    const start = this.reads.length;
    const body = this.bodyThrough(at, `end${tag}`);
    return { name, parameters, body, reads: new Set(this.reads.slice(start)) };
  }

  private parameters(): Macro["parameters"] {
    this.expect("(");
    return this.listUntil(")", () => ({
      name: this.name(),
      fallback: this.accept("=") ? this.expression() : undefined,
    }));
  }

  private target(): Target {
    const targets = this.separated((): Target => {
      if (!this.accept("("))
        return { name: this.name(), member: this.accept(".") ? this.name() : undefined };
      const inner = this.target();
      this.expect(")");
      return inner;
    });
    return targets.length > 1 ? targets : (targets[0] as Target);
  }

  private binding(): [Target, Expression] {
    const target = this.target();
    this.expect("=");
    return [target, this.expression()];
  }

  private alias(): Alias {
    const member = this.name();
    return { member, name: this.accept("as") ? this.name() : member };
  }

  private filters(): Applied[] {
    return this.accept("|") ? this.separated(() => this.applied(), "|") : [];
  }

  private separated<Item>(item: () => Item, separator = ","): Item[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  private context(usual: boolean): boolean {
    return this.accept("with", "context") || (!this.accept("without", "context") && usual);
  }
}

function fileName(node: Expression): FileName {
  if (node.kind !== "constant" || typeof node.value !== "string")
    throw new Mistake(node.at, "A row may not choose a file. Write its name in quotes.");
  return { path: node.value, at: { ...node.at, column: node.at.column + 1 } };
}
