import type { PromptFormat } from "../prompt-format";

const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const PHRASE = /^[\p{L}_][\p{L}\p{M}\p{N}_. -]*$/u;
const LAST_WORD = /[\p{L}\p{N}_]*$/u;
const OPEN_TAG = /\{\{((?:(?!\{\{|\}\}).)*)$/;
const OPEN_STATEMENT = /\{%-?\s*\w+(\s(?:(?!%\}).)*)$/;
const OPEN_INPUT = /\$\{input:([\p{L}\p{N}_]*)$/u;
const OPEN_PLACEHOLDER = /(?:\$\{input:|(?<!\{)\{)([\p{L}\p{N}_]*)$/u;
const HAS_TAG = /\{\{\s*\p{L}[^{}:]*\}\}/u;
/** A part of a field, a filter, a block's name or a partial comes after these. */
const BEFORE_OTHER_NAMES = /[.|#/>@]\s*$/;
const CLOSED_STRINGS = /"[^"]*"|'[^']*'/g;

/**
 * Where the variable being typed starts, given its line up to the cursor and the file's text.
 * Undefined outside a tag or a placeholder.
 */
export function variableStart(before: string, format: PromptFormat, text = ""): number | undefined {
  const isPlain = format === "text" || format === "messages" || format === "config";
  // Beside `{{name}}`, a single brace opens JSON or code.
  const pattern = HAS_TAG.test(text) ? OPEN_INPUT : OPEN_PLACEHOLDER;
  const name = isPlain ? pattern.exec(before)?.[1] : undefined;
  const opensMessage = format === "messages" && /^[\s[,-]*\{\w*$/.test(before);
  if (name !== undefined && !opensMessage) return before.length - name.length;
  const hasStatements = isPlain || format === "prompty";
  const tag = OPEN_TAG.exec(before) ?? (hasStatements ? OPEN_STATEMENT.exec(before) : null);
  const inside = tag?.[1];
  if (inside === undefined) return undefined;
  const word = LAST_WORD.exec(inside)?.[0] ?? "";
  const lead = inside.slice(0, inside.length - word.length);
  const inString = /["']/.test(lead.replace(CLOSED_STRINGS, ""));
  return inString || BEFORE_OTHER_NAMES.test(lead) ? undefined : before.length - word.length;
}

/** A column's name as a template writes it. Undefined where the format has no way to. */
export function asVariable(name: string, format: PromptFormat): string | undefined {
  if (IDENTIFIER.test(name)) return name;
  if (format === "dotprompt") return name.includes("]") ? undefined : `[${name}]`;
  return format !== "prompty" && PHRASE.test(name) ? name : undefined;
}
