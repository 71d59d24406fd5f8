import { excerpt } from "../text";
import { inertInLog, onOneLine } from "./log-text";

const LONGEST_TEXT = 1000;

/**
 * What GitHub or GitLab may turn into a link, an emoji or a formula. They look for these after
 * rendering, so a backslash does not stop them; only a code span does.
 */
const LIVE_WORD = new RegExp(
  [
    String.raw`[@#$]|[!~%&^]\S*[\p{L}\p{N}]`, // mentions, references and formulas
    String.raw`//|:\S|\.[\p{L}\p{S}_-]|\.\d+\p{L}|\d\.\d+\.\d|www\.`, // addresses and emoji
    String.raw`\p{L}-\d|[\da-f]{7}`, // GH-12, a tracker's keys, and commits
  ].join("|"),
  "iu",
);

const INLINE_MARKUP = /[\\`*_[\]<>&~]/g;
const BLOCK_MARKUP = /^(?:[-+=](?=[-=]*(?: |$))|-(?=-)|\d+[.)](?= |$))/;

/** Markdown that shows the text on one line, and does nothing else, in any place. */
export function markdownText(text: string): string {
  const line = inertInLog(excerpt(onOneLine(text), LONGEST_TEXT));
  return (
    line
      .replace(/[^ |]+/g, (word) =>
        LIVE_WORD.test(word) ? codeSpan(word) : word.replace(INLINE_MARKUP, "\\$&"),
      )
      // Renderers disagree on a backslash before a bar.
      .replaceAll("|", "&#124;")
      .replace(BLOCK_MARKUP, (start) => `${start.slice(0, -1)}\\${start.slice(-1)}`)
  );
}

export function codeBlock(lines: string[]): string {
  const text = inertInLog(lines.map(onOneLine).join("\n"));
  const fence = fenceFor(text, 3);
  return `${fence}sh\n${text}\n${fence}`;
}

/** The punctuation that follows the word stays outside. */
function codeSpan(text: string): string {
  const word = text.replace(/(?<=[\p{L}\p{N}])[,.;?]$/u, "");
  const fence = fenceFor(word, 1);
  const padding = word.includes("`") ? " " : "";
  return fence + padding + word + padding + fence + text.slice(word.length);
}

function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}
