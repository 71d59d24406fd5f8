import nunjucks, { type Node } from "nunjucks/browser/nunjucks.js";
import { Mistake, type Place } from "../prompt-text";
import { type Include, isHistory, type Mention } from "./engine";

const BUILT_IN = ["range", "cycler", "joiner", "loop", "caller", "True", "False", "None"];
const GUARDS = ["default", "d"];

interface Scope {
  locals: Set<string>;
  /** It is reached only under a condition. */
  conditional?: boolean;
  /** A missing value is expected here, as in a test. */
  lenient?: boolean;
}

/**
 * Finds a file's variables and includes, and passes each value through the filters `$need`, `$test`
 * and `$print`, as nunjucks alone would print nothing for a missing one and `[object Object]` for a map.
 */
export class JinjaWalk {
  readonly uses: Mention[] = [];
  readonly includes: Include[] = [];
  readonly filters: (Place & { name: string })[] = [];

  constructor(
    private readonly file: string,
    root: Node,
  ) {
    this.visit(root, { locals: new Set(BUILT_IN) });
  }

  private visit(node: Node, scope: Scope): Node {
    const into = (field: string, changes: Partial<Scope> = {}): void =>
      this.visitField(node, field, { ...scope, ...changes });
    const test = (field: string, lenient = scope.lenient): void => {
      into(field, { lenient });
      node[field] = this.through("$test", node[field] as Node);
    };

    switch (node.typename) {
      case "Symbol":
      case "LookupVal":
        return this.reference(node, scope);
      case "Output":
        node.children = childrenOf(node).map((child) =>
          child.typename === "TemplateData"
            ? child
            : this.through("$print", this.visit(child, scope), pathOf(child)),
        );
        break;
      case "If":
      case "InlineIf":
        test("cond", true);
        into("body", { conditional: true });
        into("else_", { conditional: true });
        break;
      case "Or":
      case "And":
        test("left", true);
        into("right", { conditional: true });
        break;
      case "Not":
        test("target", true);
        break;
      case "Is":
        into("left", { lenient: true });
        if ((node.right as Node).typename === "FunCall") into("right");
        break;
      case "For":
        into("arr", { lenient: isNode(node.else_) || isHistory(pathOf(node.arr as Node)) });
        into("body", { locals: new Set([...scope.locals, ...namesIn(node.name)]) });
        into("else_", { conditional: true });
        break;
      case "Set":
        into("value");
        into("body");
        for (const name of namesIn(node.targets)) scope.locals.add(name);
        break;
      case "Macro":
      case "Caller":
        into("body", { locals: new Set([...scope.locals, ...namesIn(node.args)]) });
        break;
      case "Filter":
        this.filters.push({ name: pathOf(node.name as Node), ...placeOf(node) });
        into("args", {
          lenient: scope.lenient === true || GUARDS.includes(pathOf(node.name as Node)),
        });
        break;
      case "FunCall": {
        const callee = node.name as Node;
        if (callee.typename === "LookupVal") this.visitField(callee, "target", scope);
        into("args");
        break;
      }
      case "Pair":
        into("value");
        break;
      case "Block":
        into("body");
        break;
      case "Include":
      case "Extends":
      case "Import":
      case "FromImport":
        this.include(node, scope);
        break;
      default:
        for (const field of node.fields) into(field);
    }
    return node;
  }

  private visitField(node: Node, field: string, scope: Scope): void {
    const visit = (part: unknown): unknown => (isNode(part) ? this.visit(part, scope) : part);
    const value = node[field];
    node[field] = Array.isArray(value) ? value.map(visit) : visit(value);
  }

  private reference(node: Node, scope: Scope): Node {
    const path = pathOf(node);
    let root = node;
    while (root.typename === "LookupVal") {
      this.visitField(root, "val", scope);
      const target = root.target as Node;
      if (!["Symbol", "LookupVal"].includes(target.typename)) {
        this.visitField(root, "target", scope);
        break;
      }
      root = target;
    }
    const place = placeOf(root);
    if (root.typename === "Symbol" && !scope.locals.has(pathOf(root))) {
      const optional = scope.lenient === true || scope.conditional === true;
      this.uses.push({ name: pathOf(root), ...place, optional });
    }
    if (scope.lenient || path === "None") return node;
    return this.through("$need", node, path, place.line, place.column);
  }

  private include(node: Node, { locals, conditional = false }: Scope): void {
    const template = node.template as Node;
    const { value: path } = template;
    if (template.typename !== "Literal" || typeof path !== "string") {
      throw new Mistake(placeOf(node), "A row may not choose a file. Write its name in quotes.");
    }
    const supplied = new Set(locals);
    const { line, column } = placeOf(template);
    this.includes.push({
      name: path,
      path,
      line,
      column: column + 1,
      optional: conditional || node.typename !== "Include",
      mayBeAbsent: node.ignoreMissing === true,
      supplies: (name) => supplied.has(name),
    });
    for (const name of namesIn(node.target)) locals.add(name);
  }

  private through(filter: string, node: Node, ...constants: (string | number)[]): Node {
    const { Filter, Literal, NodeList, Symbol: Name } = nunjucks.nodes;
    const { lineno, colno } = node;
    const literals = [this.file, ...constants].map((value) => new Literal(lineno, colno, value));
    const args = new NodeList(lineno, colno, [node, ...literals]);
    return new Filter(lineno, colno, new Name(lineno, colno, filter), args);
  }
}

function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && "typename" in value;
}

function childrenOf(node: Node): Node[] {
  return (node.children ?? []) as Node[];
}

function placeOf({ lineno, colno }: Node): Place {
  return { line: lineno + 1, column: colno + 1 };
}

function pathOf(node: Node): string {
  if (node.typename === "LookupVal")
    return `${pathOf(node.target as Node)}.${pathOf(node.val as Node)}`;
  return ["Symbol", "Literal"].includes(node.typename) ? String(node.value) : "…";
}

/** The names that a loop, an assignment or a list of parameters gives values to. */
function namesIn(target: unknown): string[] {
  if (Array.isArray(target)) return target.flatMap(namesIn);
  if (!isNode(target)) return [];
  if (target.typename === "Symbol") return [pathOf(target)];
  return namesIn(target.typename === "Pair" ? target.key : childrenOf(target));
}
