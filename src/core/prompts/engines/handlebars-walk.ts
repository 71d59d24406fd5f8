import { Mistake, type Place } from "../prompt-text";
import { roleNamed } from "../roles";
import { type Include, isHistory, type Mention } from "./engine";

type Call = hbs.AST.MustacheStatement | hbs.AST.BlockStatement | hbs.AST.SubExpression;
type PartialCall = hbs.AST.PartialStatement;

const TESTS = ["if", "unless", "ifEquals", "unlessEquals"];
const HELPERS = [...TESTS, "each", "with", "lookup", "json", "media", "role", "section"];

interface Scope {
  /** How many blocks around it have a value of their own in place of the row. */
  depth: number;
  locals: string[];
  conditional: boolean;
  tested?: true;
}

/**
 * Finds a file's variables and partials, and passes each value through the helpers `$need` and
 * `$print`, as Handlebars alone would print nothing for a missing one and `[object Object]` for a map.
 */
export class HandlebarsWalk {
  readonly uses: Mention[] = [];
  readonly includes: Include[] = [];

  constructor(
    private readonly file: string,
    root: hbs.AST.Program,
  ) {
    this.program(root, { depth: 0, locals: [], conditional: false });
  }

  private program(program: hbs.AST.Program | undefined, outer: Scope): void {
    if (!program) return;
    const { blockParams = [] } = program as { blockParams?: string[] };
    const scope = { ...outer, locals: [...outer.locals, ...blockParams] };
    for (const node of program.body) {
      if (node.type === "MustacheStatement") this.output(node as hbs.AST.MustacheStatement, scope);
      else if (node.type === "BlockStatement") this.block(node as hbs.AST.BlockStatement, scope);
      else if (node.type === "PartialStatement") this.partial(node as PartialCall, scope);
      else if (!["ContentStatement", "CommentStatement"].includes(node.type)) {
        const message = "Inline partials and partial blocks are not read. Use a _NAME.prompt file.";
        throw new Mistake(placeOf(node), message);
      }
    }
  }

  private output(node: hbs.AST.MustacheStatement, scope: Scope): void {
    const name = nameOf(node.path);
    const value = hasArguments(node)
      ? this.value({ ...node, type: "SubExpression" }, scope)
      : this.value(asPath(node.path), scope, name === "history");
    Object.assign(node, this.call("$print", value, name), { type: node.type });
  }

  private block(node: hbs.AST.BlockStatement, scope: Scope): void {
    const name = nameOf(node.path);
    const isSection = !hasArguments(node);
    const inverse = node.inverse as hbs.AST.Program | undefined;
    const hasElse = inverse !== undefined;
    if (isSection && HELPERS.includes(name)) {
      throw new Mistake(placeOf(node), `"${name}" needs a value, as in {{#${name} NAME}}.`);
    }
    if (isSection) this.value(node.path, scope, true);
    else if (TESTS.includes(name)) this.helper(node, { ...scope, tested: true }, true);
    else this.helper(node, scope, hasElse);
    const conditional = scope.conditional || isSection || hasElse || TESTS.includes(name);
    const depth = scope.depth + Number(isSection || name === "each" || name === "with");
    this.program(node.program, { ...scope, depth, conditional });
    this.program(inverse, { ...scope, conditional: true });
  }

  private helper(node: Call, scope: Scope, lenient: boolean): void {
    const name = nameOf(node.path);
    if (name === "media" && !pairsOf(node).some(({ key }) => key === "url")) {
      throw new Mistake(placeOf(node), '"media" needs an image, as in {{media url=photo}}.');
    }
    if (!HELPERS.includes(name)) {
      const message = `There is no helper "${name}". Use one of ${HELPERS.join(", ")}, or write a name that has spaces as {{[my name]}}.`;
      throw new Mistake(placeOf(node.path), message);
    }
    const [first] = node.params;
    if (name === "role" && first?.type === "StringLiteral") {
      if (!roleNamed(nameOf(first))) {
        throw new Mistake(placeOf(first), 'A role must be "system", "user" or "model".');
      }
      node.path = pathNamed("$ownRole", node.path);
    }
    node.params = node.params.map((param) =>
      this.value(param, scope, lenient || (name === "each" && isHistory(nameOf(param)))),
    );
    for (const pair of pairsOf(node)) pair.value = this.value(pair.value, scope, lenient);
  }

  private partial(node: PartialCall, scope: Scope): void {
    if (node.name.type === "SubExpression") {
      throw new Mistake(placeOf(node), "A row may not choose a partial. Write its name.");
    }
    node.params = node.params.map((param) => this.value(param, scope));
    for (const pair of pairsOf(node)) pair.value = this.value(pair.value, scope, true);
    const name = nameOf(node.name);
    this.includes.push({
      name,
      path: name.replace(/[^/]*$/, "_$&.prompt"),
      ...placeOf(node.name),
      optional: scope.conditional,
      supplies: (inner) =>
        scope.depth > 0 || node.params.length > 0 || pairsOf(node).some(({ key }) => key === inner),
    });
  }

  private value(node: hbs.AST.Expression, scope: Scope, lenient = false): hbs.AST.Expression {
    if (node.type === "SubExpression") this.helper(node as hbs.AST.SubExpression, scope, lenient);
    if (node.type !== "PathExpression") return node;
    const { data, depth, parts, original } = node as hbs.AST.PathExpression;
    const fromRoot = data && parts[0] === "root";
    const [name] = fromRoot ? parts.slice(1) : parts;
    const { line, column } = placeOf(node);
    const isOfRow = fromRoot || (!data && depth === scope.depth);
    if (name !== undefined && isOfRow && !scope.locals.includes(name)) {
      const optional = lenient || scope.conditional;
      this.uses.push({
        name,
        line,
        column: column + original.indexOf(name),
        optional,
        tested: scope.tested,
      });
    }
    return lenient ? node : this.call("$need", node, original, line, column);
  }

  private call(
    helper: string,
    value: hbs.AST.Expression,
    ...constants: (string | number)[]
  ): hbs.AST.Expression {
    const { loc } = value;
    const literals = [this.file, ...constants].map((constant) => ({
      type: typeof constant === "string" ? "StringLiteral" : "NumberLiteral",
      value: constant,
      original: constant,
      loc,
    }));
    const path = pathNamed(helper, value);
    const call = {
      type: "SubExpression",
      path,
      params: [value, ...literals],
      hash: undefined,
      loc,
    };
    return call;
  }
}

function placeOf({ loc: { start } }: hbs.AST.Node): Place {
  return { line: start.line, column: start.column + 1 };
}

function nameOf(node: hbs.AST.Node): string {
  return "original" in node ? String(node.original) : "";
}

function pathNamed(name: string, { loc }: hbs.AST.Node): hbs.AST.PathExpression {
  return { type: "PathExpression", data: false, depth: 0, parts: [name], original: name, loc };
}

/** Handlebars reads `{{"a name"}}` as a variable too. */
function asPath(node: hbs.AST.Expression): hbs.AST.Expression {
  return node.type.endsWith("Literal") ? pathNamed(nameOf(node), node) : node;
}

function pairsOf({ hash }: { hash?: hbs.AST.Hash }): hbs.AST.HashPair[] {
  return hash?.pairs ?? [];
}

function hasArguments(node: Call): boolean {
  return node.params.length > 0 || pairsOf(node).length > 0;
}
