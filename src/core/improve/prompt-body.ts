// The part of a prompt file that the writer may change, and the way back into the file.

import { UserError } from "../errors";
import { OPENING } from "../prompts/formats/dotprompt";
import { FRONT_MATTER } from "../prompts/formats/text";
import { formatOfPrompt, type PromptFormat } from "../prompts/prompt-format";
import { PromptText } from "../prompts/prompt-text";
import { splitFrontMatter } from "../prompts/settings";
import { messageTexts, withScalars } from "./message-texts";

export interface PromptBody {
  format: PromptFormat;
  /**
   * What follows the front matter, with `\n` for line endings and no blank lines around it. Of YAML
   * or JSON, it is the messages' texts, each below a line such as `system:` if there are several.
   */
  body: string;
  /**
   * The whole file with a new body, and all else as it was. Undefined where the body has lost or
   * gained a line that opens a message of YAML or JSON.
   */
  withBody(body: string): string | undefined;
}

type Editable = Omit<PromptBody, "format">;

/** For a prompt that parses. Throws a `UserError` if its text cannot be edited in this file. */
export function promptBody(name: string, text: string): PromptBody {
  const file = tidied(text);
  const format = formatOfPrompt(name, file.text);
  const start = bodyStart(file, format);
  const editable = start === undefined ? inMessages(name, file, format) : after(file.text, start);
  return {
    format,
    body: editable.body,
    withBody(body) {
      const edited = editable.withBody(tidied(body).text);
      return edited === undefined ? undefined : asWritten(text, file.text, edited);
    },
  };
}

function tidied(text: string): PromptText {
  return new PromptText(text, () => Promise.resolve(undefined));
}

function bodyStart(file: PromptText, format: PromptFormat): number | undefined {
  if (format === "text") return FRONT_MATTER.exec(file.text)?.[0].length ?? 0;
  if (format === "prompty") return splitFrontMatter(file).body.offset;
  return format === "dotprompt" ? splitFrontMatter(file, OPENING).body.offset : undefined;
}

function core(text: string): string {
  return text.replace(/^\s*\n/, "").trimEnd();
}

/** Models add and drop blank lines around a text, so those of the old one stay. */
function inPlaceOf(old: string, text: string): string {
  const lead = /^\s*\n/.exec(old)?.[0] ?? "";
  return lead + core(text) + old.slice(lead.length + core(old).length);
}

function after(text: string, start: number): Editable {
  const old = text.slice(start);
  return { body: core(old), withBody: (body) => text.slice(0, start) + inPlaceOf(old, body) };
}

function inMessages(name: string, file: PromptText, format: PromptFormat): Editable {
  const texts = messageTexts(file, format);
  if (typeof texts === "string") throw new UserError(`${name} cannot be improved. ${texts}`);
  const withTexts = (parts: string[]): string =>
    withScalars(
      file.text,
      texts.map((one, index) => [one, inPlaceOf(one.value, parts[index] ?? "")]),
    );
  const [only] = texts.length === 1 ? texts : [];
  if (only) return { body: core(only.value), withBody: (body) => withTexts([body]) };

  // A message may itself hold a line such as `user:`, which is text there.
  let mark = "";
  const headings = (): RegExp => new RegExp(`^${mark}(system|user|assistant):[ \\t]*$`, "m");
  while (texts.some(({ value }) => headings().test(value))) mark = `#${mark || " "}`;
  return {
    body: texts.map(({ role, value }) => `${mark}${role}:\n${core(value)}`).join("\n\n"),
    withBody(body) {
      const [lead = "", ...rest] = body.split(headings());
      const roles = rest.filter((_, index) => index % 2 === 0);
      if (lead.trim() !== "" || roles.join() !== texts.map(({ role }) => role).join()) {
        return undefined;
      }
      return withTexts(rest.filter((_, index) => index % 2 === 1));
    },
  };
}

/** Gives `edited` the byte-order mark and the line endings of `written`, of which `old` has none. */
function asWritten(written: string, old: string, edited: string): string {
  const endings = written.match(/\r\n?|\n/g) ?? [];
  const [before, lines] = [old.split("\n"), edited.split("\n")];
  const changed = lines.findIndex((line, index) => line !== before[index]);
  let next = 0;
  const ended = lines.map((line, index) => {
    if (index === lines.length - 1) return line;
    // In a file with mixed endings, a line that stays keeps its own, and a new one takes its neighbour's.
    const kept = changed < 0 || index < changed ? index : before.indexOf(line, next);
    if (kept >= 0 && (line !== "" || kept === next)) next = kept + 1;
    return line + (endings[Math.min(Math.max(next - 1, 0), endings.length - 1)] ?? "\n");
  });
  return (written.startsWith("\uFEFF") ? "\uFEFF" : "") + ended.join("");
}
