import { rootOf } from "../datasets/shapes/reading/values";
import type { JsonObject } from "../json";
import { settingOf } from "./code-spans";
import { compileBody } from "./engines/compile-body";
import { placeholders, withoutPlaceholders } from "./placeholders";
import { Mistake, type PromptText } from "./prompt-text";
import { faultless } from "./rendering";
import type { Body } from "./settings";
import { type Filling, type Slot, slotsOf, TAG, type WrittenMessage } from "./substitution";
import { readingOf } from "./template";

const STATEMENT = /\{%[-+]?\s*[a-z]+\b[^]*?%\}|\{%[-+]?\s*(?:if|for|set|include)\b|\{#\s[^]*?#\}/g;
const HANDLEBARS = /\{\{~?(?:#(?:if|each|unless|with|role)\b|> *\w|role ["'])/g;
/** Doubled braces that do not start as an example of JSON does. */
const EXPRESSION =
  /\{\{(?!\s*["']?[\p{L}\p{N}_ -]+["']?\s*:)-?\s*[\p{L}_("'[](?:(?!\{\{|\}\})[^])*\}\}/gu;
const OPERATOR = /[|~([+*/%<>=]|^\{\{-|-\}\}$/;
const FILTER = /\|\s*[a-z]/;
/** Unlike `{{x+1}}` or `{{true/false}}`, these are not how an example of a reply is written. */
const JINJA_STYLE = /^\{\{-?\s|\w\[|\.\w+\(|~/;
const STRINGS = /"[^"]*"|'[^']*'/g;
/** It reads both as a name with spaces and as an expression. */
const PHRASE = /^not | (?:if|or|and|in|is|-) /;
const NAMES = /(?<![.|\p{L}\p{N}_]|\| )[\p{L}_][\p{L}\p{N}_]*/gu;

export async function compileJinja(file: PromptText, body: Body): Promise<Filling> {
  const { Jinja } = await import("./engines/jinja");
  const inputs = { defaults: {}, optional: new Set<string>(), threads: new Set<string>() };
  return compileBody(file, body, { engine: new Jinja("markdown"), inputs, firstRole: "user" });
}

/**
 * Messages are Jinja only if they use it, as Jinja has no names with spaces and takes an example of
 * JSON in doubled braces for a mistake. Where the signs of it may be quoted code, the row decides.
 */
export async function plainOrJinja(
  file: PromptText,
  messages: WrittenMessage[],
  asJinja: () => Promise<Filling>,
): Promise<Filling> {
  const compile = async (): Promise<Filling> =>
    withoutPlaceholders(file, messages, await asJinja());
  const inProse = (slot: Slot): boolean => settingOf(slot) === "prose";
  const found = slotsOf(file, messages, STATEMENT);
  const statements = found.filter((slot) => !isCommentInText(slot));
  if (statements.some(inProse)) return compile();
  const foreign = slotsOf(file, messages, HANDLEBARS).find(inProse);
  if (foreign) {
    const message = "This is Handlebars. End the file's name in .prompt, or write it in Jinja.";
    throw new Mistake(foreign.place, message);
  }

  const plain = placeholders(file, messages);
  const expressions = slotsOf(file, messages, EXPRESSION).filter(({ text }) =>
    OPERATOR.test(text.replace(TAG, "").replace(STRINGS, "")),
  );
  const phrases = slotsOf(file, messages, TAG).filter(({ path }) => PHRASE.test(path));
  const signs = [...statements, ...expressions, ...phrases];
  if (signs.length === 0) {
    const comment = found.find(inProse);
    const message =
      "This {# comment #} is sent as text, as the prompt has no other Jinja. To leave it out, put it on a line of its own.";
    if (comment) file.warn(comment.place, message);
    return plain;
  }

  const jinja = await compile().catch((error: unknown) => {
    if (error instanceof Mistake) return error;
    throw error;
  });
  if (!(jinja instanceof Mistake)) {
    // In a format string of Python's, `{{x + 1}}` is text.
    const isSure = ({ text }: Slot): boolean =>
      FILTER.test(text) || (JINJA_STYLE.test(text) && !plain.readingFor);
    if (expressions.filter(inProse).some(isSure)) return jinja;
  }

  function choose(row: JsonObject): Filling {
    const has = (name: string): boolean => rootOf(row, name) !== undefined;
    function usesRow({ text, path }: Slot): boolean {
      const names: string[] = text.replace(STRINGS, "").match(NAMES) ?? [];
      // `{{your answer (one word)}}` is no slip in Jinja, as `{{ answer | uper }}` is.
      const isProse = jinja instanceof Mistake && text.startsWith("{{");
      return !has(path) && names.slice(0, isProse ? 1 : undefined).some(has);
    }
    if (!signs.some(usesRow)) return plain;
    return jinja instanceof Mistake ? refusing(jinja) : jinja;
  }
  return {
    variables: plain.variables,
    render: (row) => choose(row).render(row),
    readingFor: (row) => readingOf(choose(row), row),
  };
}

/** A comment that shares its line with text may be part of the sentence. */
function isCommentInText({ message: { content }, start, text }: Slot): boolean {
  if (!text.startsWith("{#")) return false;
  const before = content.slice(content.lastIndexOf("\n", start) + 1, start);
  const [after = ""] = content.slice(start + text.length).split("\n", 1);
  return (before + after).replace(/\{#.*?#\}/g, "").trim() !== "";
}

function refusing({ place, message }: Mistake): Filling {
  const render = faultless(() => {
    throw new Mistake(place, `cannot fill the prompt. ${message}`);
  });
  return { variables: [], render };
}
