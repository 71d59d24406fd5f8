import library from "handlebars/dist/cjs/handlebars.js";
import { stringify } from "lossless-json";
import { messageOf } from "../../errors";
import type { JsonObject } from "../../json";
import type { Message } from "../../models/model";
import { mediaTag } from "../image-tags";
import { Mistake } from "../prompt-text";
import { inRole, markRoleLines, openRole, roleNamed, speakerNamed } from "../roles";
import type { Engine, Hooks } from "./engine";
import { HandlebarsWalk } from "./handlebars-walk";

type Options = Handlebars.HelperOptions;

const CURE =
  "Close each {{ with }}, and each {{#block}} with its {{/block}}. Write \\{{ for the braces themselves.";

/** Handlebars with Dotprompt's helpers, or as the Mustache that a Prompty file may ask for. */
export class HandlebarsEngine implements Engine {
  private readonly handlebars = library.create();
  private readonly files = new Map<string, { run: HandlebarsTemplateDelegate; hooks: Hooks }>();

  constructor(private readonly dialect: "dotprompt" | "mustache") {
    const hooksOf = (file: string): Hooks | undefined => this.files.get(file)?.hooks;
    this.handlebars.registerHelper({
      $need: (value: unknown, file: string, path: string, line: number, column: number) =>
        hooksOf(file)?.need(value, path, { line, column }),
      $print: (value: unknown, file: string, path: string) => hooksOf(file)?.print(value, path),
      $ownRole: roleHelper((name) => roleNamed(name) ?? "user"),
      role: roleHelper(speakerNamed),
      media: ({ hash }: { hash: JsonObject }) => mediaTag(hash),
      section: () => "",
      json: (value: unknown, { hash }: { hash: { indent?: number } }) =>
        stringify(value, undefined, hash.indent),
      ifEquals(this: unknown, left: unknown, right: unknown, options: Options) {
        return left === right ? options.fn(this) : options.inverse(this);
      },
      unlessEquals(this: unknown, left: unknown, right: unknown, options: Options) {
        return left === right ? options.inverse(this) : options.fn(this);
      },
    });
  }

  add(name: string, source: string, hooks: Hooks): ReturnType<Engine["add"]> {
    const compat = this.dialect === "mustache";
    const root = this.parse(compat ? markRoleLines(source) : source);
    const { uses, includes } = new HandlebarsWalk(name, root);
    // An indented partial would indent the lines of a row's text too.
    const run = this.handlebars.compile(root, { noEscape: true, preventIndent: true, compat });
    this.files.set(name, { run, hooks });
    this.handlebars.registerPartial(name, run);
    return { uses, includes };
  }

  render(name: string, variables: JsonObject): string {
    // Saying so outright keeps Handlebars from writing to the console about it.
    const options = { allowProtoPropertiesByDefault: false, allowProtoMethodsByDefault: false };
    return this.files.get(name)?.run(variables, options) ?? "";
  }

  private parse(source: string): hbs.AST.Program {
    try {
      // Compiling strips the space around tags, and doing it twice would take too much.
      return this.handlebars.parseWithoutProcessing(source);
    } catch (error) {
      const message = messageOf(error);
      const { lineNumber, column = 0 } = error as { lineNumber?: number; column?: number };
      const line = lineNumber ?? Number(/on line (\d+)/.exec(message)?.[1] ?? 1);
      const place = {
        line: Math.min(line, source.trimEnd().split("\n").length),
        column: column + 1,
      };
      throw new Mistake(place, `This is not valid Handlebars: ${reasonIn(message)}. ${CURE}`);
    }
  }
}

/** Serves both `{{role "user"}}` and `{{#role "user"}}…{{/role}}`. */
function roleHelper(roleOf: (name: unknown) => Message["role"]): Handlebars.HelperDelegate {
  return function (this: unknown, name: unknown, { fn }: Partial<Options>) {
    return fn ? inRole(roleOf(name), fn(this)) : openRole(roleOf(name));
  };
}

/** The parser's own message lists the names of its tokens. */
function reasonIn(message: string): string {
  if (message.endsWith("got 'EOF'")) return "a tag or block is still open at the end";
  if (/^(Parse|Lexical) error/.test(message)) return "a tag on this line cannot be read";
  return message.replace(/ - \d+:\d+$/, "");
}
