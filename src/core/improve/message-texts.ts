// The texts of a prompt in YAML or JSON, replaced where they stand so that nothing else moves.

import { Scalar, stringify } from "yaml";
import { textIn } from "../datasets/shapes/reading/media";
import { readMessages, readRequest } from "../prompts/formats/messages";
import { FENCED } from "../prompts/formats/prompt-yml";
import type { PromptFormat } from "../prompts/prompt-format";
import type { PromptText } from "../prompts/prompt-text";
import { type Path, Settings, type WrittenScalar } from "../prompts/settings";

export interface MessageText extends WrittenScalar {
  role: string;
}

/** The texts in the order in which they are sent, or why they cannot be edited. */
export function messageTexts(file: PromptText, format: PromptFormat): MessageText[] | string {
  const [, opening = "", yaml = file.text] = FENCED.exec(file.text) ?? [];
  const settings = new Settings(file, opening.length, opening.length + yaml.length, "map or list");
  const elsewhere = format === "config" && settings.text("template_path");
  if (elsewhere) {
    return `Its text is in ${elsewhere}. Move that text under "template", or name that file as the prompt.`;
  }
  const texts: MessageText[] = [];
  for (const { role, path = [] } of messagesOf(settings, format)) {
    for (const at of textPaths(settings, path)) {
      const scalar = settings.scalarAt(...at);
      if (!scalar) {
        return `The text on line ${settings.placeOf(...at).line} is shared through a YAML anchor, so an edit would change other places too. Write it out there, without the anchor.`;
      }
      texts.push({ ...scalar, role });
    }
  }
  return texts.length > 0 ? texts : "It has no text. Write its instructions first.";
}

function messagesOf(settings: Settings, format: PromptFormat): { role: string; path?: Path }[] {
  if (format === "config") return [{ role: "user", path: ["template"] }];
  return format === "prompt-yml"
    ? readMessages(settings, ["messages"])
    : readRequest(settings).messages;
}

/** A content may be a list of parts, whose images stay out of the writer's reach. */
function textPaths(settings: Settings, path: Path): Path[] {
  const parts = settings.get(...path);
  if (!Array.isArray(parts)) return [path];
  return parts.flatMap((part: unknown, index): Path[] => {
    if (typeof part === "string") return [[...path, index]];
    const text = textIn(part);
    const key = Object.entries(part ?? {}).findLast(([, value]) => value === text)?.[0];
    return text === undefined || key === undefined ? [] : [[...path, index, key]];
  });
}

export function withScalars(text: string, edits: [WrittenScalar, string][]): string {
  return edits
    .filter(([old, value]) => old.value !== value)
    .sort(([one], [other]) => other.start - one.start)
    .reduce(
      (edited, [old, value]) =>
        edited.slice(0, old.start) + written(text, old, value) + edited.slice(old.end),
      text,
    );
}

/** A string of JSON is one of YAML too. A block is easier to read, where one can stand. */
function written(text: string, { start, end, inFlow }: WrittenScalar, value: string): string {
  const old = text.slice(start, end);
  const [, comment] = /^[|>][-+\d]*(.*)\n/.exec(old) ?? [];
  const wasBlock = comment !== undefined;
  const endsLine = wasBlock || end === text.length || text[end] === "\n";
  const quoted = JSON.stringify(value) + (wasBlock ? `${comment}\n` : "");
  if (inFlow || !endsLine || !(wasBlock || value.includes("\n"))) return quoted;

  const scalar = new Scalar(value);
  scalar.type = old.startsWith(">") ? Scalar.BLOCK_FOLDED : Scalar.BLOCK_LITERAL;
  const [header = "", ...lines] = stringify([scalar]).slice("- ".length, -1).split("\n");
  // Other blocks depend on the indentation and the blank lines around them.
  if (!/^[|>]-?$/.test(header)) return quoted;
  const line = text.slice(text.lastIndexOf("\n", start - 1) + 1, start);
  const indent = (wasBlock && /\n( +)\S/.exec(old)?.[1]) || `${/^[ -]*/.exec(line)?.[0]}  `;
  const indented = lines.map((one) => one.replace(/^ {2}/, " ".repeat(indent.length)));
  return [header + (comment ?? ""), ...indented].join("\n") + (wasBlock ? "\n" : "");
}
