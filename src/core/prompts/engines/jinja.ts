import type { JsonObject } from "../../json";
import { Mistake, START } from "../prompt-text";
import { missing } from "../rendering";
import { markRoleLines } from "../roles";
import type { Engine, Hooks } from "./engine";
import { type Token, tokenize } from "./jinja/lexer";
import { parse } from "./jinja/parse";
import { type Files, Renderer } from "./jinja/render";
import { RowScope } from "./jinja/scope";
import { Refusal, UndefinedUse } from "./jinja/values";
import { Walk } from "./jinja/walk";
import { bounded } from "./limits";

/** Jinja, as Python's Jinja2 renders it with its default settings. */
export class Jinja implements Engine {
  private readonly files: Files = new Map();

  /**
   * A Prompty file that asks for nunjucks has its values printed as JSON. In Markdown, a line in a
   * block of code opens no role.
   */
  constructor(private readonly dialect: "jinja" | "nunjucks" | "markdown" = "jinja") {}

  add(name: string, source: string, hooks: Hooks): ReturnType<Engine["add"]> {
    try {
      const file = parse(withRoles(name, source, this.dialect === "markdown"));
      const { uses, includes } = new Walk(file.body);
      this.files.set(name, { ...file, hooks });
      return { uses, includes };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new Mistake(START, "A tag in this file is too long to read. Split it up.");
    }
  }

  render(name: string, variables: JsonObject): string {
    const renderer = new Renderer(this.files, new RowScope(variables), this.dialect === "nunjucks");
    const where = (): Mistake["place"] | undefined =>
      renderer.at && renderer.hooksAt(renderer.at).inPrompt(renderer.at);
    try {
      return bounded(() => renderer.render(name), where);
    } catch (error) {
      const place = where();
      if (!(error instanceof Refusal) || !place) throw error;
      if (error instanceof UndefinedUse && error.path) throw missing(error.path, place);
      const { file, line } = renderer.at ?? {};
      const inside = file === name ? "" : `in ${file}, line ${line}, `;
      throw new Mistake(place, `cannot fill the prompt: ${inside}${error.message}. ${error.cure}`);
    }
  }
}

/** Marks shift the columns of their lines, so places are taken from the text as written. */
function withRoles(name: string, source: string, isMarkdown: boolean): Token[] {
  const written = tokenize(name, source).filter(({ kind }) => kind !== "text");
  let index = 0;
  return tokenize(name, markRoleLines(source, isMarkdown)).map((token) =>
    token.kind === "text" ? token : { ...token, at: written[index++]?.at ?? token.at },
  );
}
