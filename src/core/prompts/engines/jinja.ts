import { stringify } from "lossless-json";
import type { LoaderSource } from "nunjucks";
import nunjucks, { type Node } from "nunjucks/browser/nunjucks.js";
import { messageOf } from "../../errors";
import { isObject, type JsonObject } from "../../json";
import { Mistake, type Place } from "../prompt-text";
import { markRoleLines } from "../roles";
import type { Engine, Hooks } from "./engine";
import { JinjaWalk } from "./jinja-walk";

const CURE = "Close each {{ with }}, and each {% if %} or {% for %} with its {% end… %}.";

nunjucks.installJinjaCompat();
const lookUp = nunjucks.runtime.memberLookup;

/** A row's own `items` wins over the method, and no member leads out to JavaScript itself. */
nunjucks.runtime.memberLookup = (target, ...keys) => {
  const [key] = keys;
  if (isObject(target) && Object.hasOwn(target, String(key))) return target[String(key)];
  if (typeof target === "function" || /^(constructor$|__)/.test(String(key))) return undefined;
  if (Array.isArray(target) && keys.length === 1 && typeof key === "number")
    return target.at(key) as unknown;
  if (typeof target === "string" && typeof key === "string") {
    const method = STRING_METHODS.get(key);
    if (method) return () => method(target);
  }
  return lookUp.call(nunjucks.runtime, target, ...keys);
};

const STRING_METHODS = new Map<string, (text: string) => string>([
  ["strip", (text) => text.trim()],
  ["lower", (text) => text.toLowerCase()],
  ["upper", (text) => text.toUpperCase()],
]);

/** Jinja, through nunjucks. */
export class Jinja implements Engine {
  private readonly files = new Map<string, { code: string; hooks: Hooks }>();
  private readonly environment = new nunjucks.Environment(
    { getSource: (name: string) => this.load(name) as LoaderSource },
    { autoescape: false },
  );

  constructor() {
    const hooksOf = (file: string): Hooks | undefined => this.files.get(file)?.hooks;
    this.environment
      .addFilter(
        "$need",
        (value: unknown, file: string, path: string, line: number, column: number) =>
          hooksOf(file)?.need(value, path, { line, column }),
      )
      .addFilter("$print", (value: unknown, file: string, path: string) =>
        // What a macro gives is a String object.
        hooksOf(file)?.print(value instanceof String ? value.toString() : value, path),
      )
      .addFilter("$test", (value: unknown) => !isEmptyCollection(value) && value)
      .addFilter("tojson", (value: unknown, indent: unknown) =>
        stringify(value, undefined, Number(isObject(indent) ? indent.indent : indent) || undefined),
      );
  }

  add(name: string, source: string, hooks: Hooks): ReturnType<Engine["add"]> {
    // Marks shift the columns of their lines, so places are taken from the text as written.
    const { uses, includes, filters } = new JinjaWalk(name, parse(source));
    for (const filter of filters) this.requireFilter(filter.name, filter);
    const root = parse(markRoleLines(source));
    new JinjaWalk(name, root);
    const compiler = new nunjucks.compiler.Compiler("prompt");
    try {
      compiler.compile(root);
    } catch (error) {
      throw syntaxMistake(error, root);
    }
    this.files.set(name, { code: compiler.getCode(), hooks });
    return { uses, includes };
  }

  render(name: string, variables: JsonObject): string {
    return this.environment.render(name, variables);
  }

  private requireFilter(name: string, place: Place): void {
    try {
      this.environment.getFilter(name);
    } catch {
      throw new Mistake(
        place,
        `There is no filter "${name}". Use one that nunjucks has, or tojson.`,
      );
    }
  }

  /** Does what nunjucks does with the code that it compiles, which it offers no way to amend. */
  private load(name: string): unknown {
    const code = this.files.get(name)?.code;
    if (code === undefined) return null;
    // eslint-disable-next-line @typescript-eslint/no-implied-eval
    const define = new Function(code) as () => unknown;
    return { src: { type: "code", obj: define() }, path: name, noCache: false };
  }
}

/** These are false in Jinja, and true in JavaScript. */
function isEmptyCollection(value: unknown): boolean {
  return (Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0;
}

function parse(source: string): Node {
  const tokens = nunjucks.lexer.lex(source.replace(/\n$/, ""));
  try {
    return new nunjucks.parser.Parser(tokens).parseAsRoot();
  } catch (error) {
    throw syntaxMistake(error, tokens);
  }
}

/** An error at the end of the file has no place of its own. */
function syntaxMistake(error: unknown, reached: Pick<Node, "lineno" | "colno">): Mistake {
  const { lineno, colno } = error as Partial<Node>;
  const place = { line: lineno ?? reached.lineno + 1, column: colno ?? 1 };
  const reason = error instanceof TypeError ? "a tag is not closed" : messageOf(error);
  return new Mistake(place, `This is not valid Jinja: ${reason.replace(/^\w+: /, "")}. ${CURE}`);
}
