// What the text of a judge's file must be like.

import { UserError } from "../errors";
import { formatCount } from "../runs/wording";

/** About 50,000 tokens, which every request would carry. */
const MAX_CHARACTERS = 200_000;

const ROW_PART =
  "(?:in|out)puts?|answers?|questions?|responses?|references?|contexts?|query|prompt|instructions?|" +
  "expected|criteria|rubric|prediction|completion|submission|generation|truth";

const PLACEHOLDER = new RegExp(
  [
    // {{output}}, {{ item.input | trim }} and {{#if x}}, but not the escaped JSON {{"score": 1}}.
    String.raw`(?<![\\{])\{\{\{?[-~#/]?\s*[\p{L}_][^{}:\n]{0,80}\}\}`,
    String.raw`(?<!\\)\{%-?\s*(?:if|for)\b[^{}\n]{0,80}%\}`,
    // {answer_a} and ${output}. Single braces are common in prose, so only such names count.
    String.raw`(?<![\\{$])\$?\{(?:\w{1,20}[._])?(?:${ROW_PART})(?:_\w{1,20})?\}`,
  ].join("|"),
  "iu",
);

const ESCAPE = /\\(?=\{[{%]|\$?\{[\w.]+\})/g;

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** The same text however the file was saved. Throws a `UserError` for one that no judge could use. */
export function judgeText(saved: string, name: string): string {
  const text = saved.replace(/\r\n?/g, "\n");
  if (text.trim() === "") throw new UserError(`${name} is empty. Write in it, or remove this key.`);
  if (text.length > MAX_CHARACTERS) {
    throw new UserError(
      `${name} has ${formatCount(text.length)} characters, and the limit is ${formatCount(MAX_CHARACTERS)}. Keep only what the judge needs.`,
    );
  }
  const damaged = text.search(/[\0\uFFFD]/);
  if (damaged >= 0) {
    throw new UserError(
      `${name} is not UTF-8 text on line ${lineAt(text, damaged)}. Save it as plain text in UTF-8.`,
    );
  }
  return text.trim();
}

/** Another tool's template would reach the judge unfilled, and be judged in place of the row. */
export function judgePromptText(saved: string, name: string): string {
  const text = judgeText(saved, name);
  const found = PLACEHOLDER.exec(saved);
  if (!found) return text.replace(ESCAPE, "");
  throw new UserError(
    `${name} has the placeholder ${found[0]} on line ${lineAt(saved, found.index)}, but it is not a template. ` +
      "Remove the placeholders: the judge is shown each row after your text. " +
      `To mean those very characters, write \\${found[0]}.`,
  );
}
