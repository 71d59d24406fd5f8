import { Mistake } from "../../prompt-text";
import { type Include, isHistory, type Mention } from "../engine";
import { lackOf } from "./filters";
import {
  type Applied,
  type Expression,
  type FileName,
  type Macro,
  namesIn,
  pathOf,
  type Position,
  type Statement,
  type Target,
} from "./syntax";

const GUARDS = ["default", "d"];

interface Context {
  /** The names that the template has set, in each scope from the innermost. */
  locals: Set<string>[];
  /** It is reached only under a condition. */
  conditional?: boolean;
  /** It is inside an `if` of the innermost scope. */
  inBranch?: boolean;
  /** A missing value is expected here, as in a test. */
  lenient?: boolean;
  /** It is the test of a condition. */
  tested?: true;
}

/** Finds a file's variables and includes, and marks the references that a row must fill. */
export class Walk {
  readonly uses: Mention[] = [];
  readonly includes: Include[] = [];
  /** For each of the row's names, the scopes around each place that reads it. */
  private readonly readers = new Map<string, Set<string>[][]>();
  /** Macros and blocks run later than they are written, and see what is set in between. */
  private readonly later: (() => void)[] = [];

  constructor(body: Statement[]) {
    this.statements(body, { locals: [new Set(["loop", "self"])] });
    for (const visit of this.later) visit();
  }

  private statements(body: Statement[], context: Context): void {
    for (const node of body) this.statement(node, context);
  }

  private statement(node: Statement, context: Context): void {
    const conditional = { ...context, conditional: true };
    switch (node.kind) {
      case "text":
        return;
      case "print":
        return this.expression(node.value, context);
      case "if":
        this.expression(node.test, { ...context, lenient: true, tested: true });
        return this.statements([...node.body, ...node.otherwise], {
          ...conditional,
          inBranch: true,
        });
      case "for": {
        const lenient = node.otherwise.length > 0 || isHistory(pathOf(wholeOf(node.items)));
        this.expression(node.items, { ...context, lenient });
        const inner = within(context, namesIn(node.target));
        this.expression(node.test, { ...inner, lenient: true });
        this.statements(node.body, inner);
        return this.statements(node.otherwise, within(conditional));
      }
      case "set":
        this.expression(node.value, context);
        this.requireUnhidden(node.target, node.at, context);
        return declare(node.target, context);
      case "capture":
        this.statements(node.body, within(context));
        for (const filter of node.filters) this.applied("filter", filter, context);
        this.requireUnhidden(node.target ?? [], node.at, context);
        return declare(node.target ?? [], context);
      case "with":
        for (const [, value] of node.bindings) this.expression(value, context);
        return this.statements(
          node.body,
          within(context, namesIn(node.bindings.map(([target]) => target))),
        );
      case "macro":
        this.later.push(() => this.macro(node.macro, context));
        return declare({ name: node.macro.name }, context);
      case "call":
        this.expression(node.call, context);
        return this.macro(node.caller, context);
      case "block":
        this.later.push(() => this.statements(node.body, within(context, ["super"])));
        return;
      case "extends":
        this.later.push(() => this.include(node.file, conditional));
        return;
      case "include": {
        const mayBeAbsent = node.mayBeAbsent || node.files.length > 1;
        for (const file of node.files)
          this.include(file, node.files.length > 1 ? conditional : context, mayBeAbsent);
        return;
      }
      case "import":
        this.include(node.file, conditional);
        return declare(
          node.names.map(({ name }) => ({ name })),
          context,
        );
    }
  }

  /** In Jinja, setting a name hides the row's value from the loops above, unless it was read outside them. */
  private requireUnhidden(target: Target, at: Position, { locals, inBranch }: Context): void {
    const [scope] = locals;
    for (const name of inBranch ? [] : namesIn(target)) {
      const readers = this.readers.get(name) ?? [];
      const isSeen = readers.some(([inner]) => inner && locals.includes(inner));
      if (isSeen || locals.some((names) => names.has(name))) continue;
      if (!readers.some((scopes) => scope && scopes.includes(scope))) continue;
      const message = `Jinja hides the row's "${name}" from the loops and blocks above this tag. Set it before them, or set another name.`;
      throw new Mistake(at, message);
    }
  }

  private macro({ parameters, body }: Macro, context: Context): void {
    const names = parameters.map(({ name }) => name);
    const inner = within(context, [...names, "caller", "varargs", "kwargs"]);
    for (const { fallback } of parameters)
      this.expression(fallback, { ...inner, conditional: true });
    this.statements(body, inner);
  }

  private include({ path, at }: FileName, context: Context, mayBeAbsent = false): void {
    const supplied = new Set(context.locals.flatMap((names) => [...names]));
    this.includes.push({
      name: path,
      path,
      line: at.line,
      column: at.column,
      optional: context.conditional === true,
      mayBeAbsent,
      supplies: (name) => supplied.has(name),
    });
  }

  private expression(node: Expression | undefined, context: Context, isOwner = false): void {
    if (!node) return;
    const visit = (parts: (Expression | undefined)[], changes: Partial<Context> = {}): void => {
      for (const part of parts) this.expression(part, { ...context, ...changes });
    };
    switch (node.kind) {
      case "constant":
        return;
      case "name": {
        const { name, at } = node;
        node.required = !context.lenient && !isOwner;
        if (context.locals.some((names) => names.has(name))) return;
        const readers = this.readers.get(name) ?? [];
        this.readers.set(name, readers);
        readers.push(context.locals);
        const optional = context.lenient === true || context.conditional === true;
        this.uses.push({
          name,
          line: at.line,
          column: at.column,
          optional,
          tested: context.tested,
        });
        return;
      }
      case "member":
        node.required = !context.lenient && !isOwner;
        this.expression(node.of, context, true);
        return visit([node.key]);
      case "slice":
        return visit([node.of, ...node.bounds]);
      case "list":
      case "tuple":
        return visit(node.items);
      case "dict":
        return visit(node.pairs.flat());
      case "not":
        return visit([node.of], { lenient: true });
      case "negative":
      case "positive":
        return visit([node.of]);
      case "and":
      case "or":
        visit([node.left], { lenient: true });
        return visit([node.right], { conditional: true });
      case "binary":
        return visit([node.left, node.right]);
      case "compare":
        return visit([node.first, ...node.rest.map(({ value }) => value)]);
      case "choice":
        visit([node.test], { lenient: true, tested: true });
        return visit([node.yes, node.no], { conditional: true });
      case "call":
        if (node.of.kind === "member") visit([node.of.of, node.of.key]);
        else if (node.of.kind !== "name") visit([node.of]);
        return visit(node.args.items.map(({ value }) => value));
      case "filter":
      case "test": {
        const isGuard = GUARDS.includes(node.name);
        visit([node.of], { lenient: context.lenient === true || node.kind === "test" || isGuard });
        return this.applied(node.kind, node, isGuard ? { ...context, lenient: true } : context);
      }
    }
  }

  private applied(kind: "filter" | "test", { name, args, at }: Applied, context: Context): void {
    const lack = lackOf(kind, name);
    if (lack) throw new Mistake(at, `There is ${lack.message}. ${lack.cure}`);
    for (const { value } of args.items) this.expression(value, context);
  }
}

function within(context: Context, names: string[] = []): Context {
  return { ...context, inBranch: false, locals: [new Set(names), ...context.locals] };
}

function declare(target: Target, { locals: [innermost] }: Context): void {
  for (const name of namesIn(target)) innermost?.add(name);
}

/** The list that a filter starts from, as in `history | reverse`. */
function wholeOf(node: Expression): Expression {
  return node.kind === "filter" ? wholeOf(node.of) : node;
}
