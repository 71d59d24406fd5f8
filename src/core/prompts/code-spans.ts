import type { Slot, WrittenMessage } from "./substitution";

/**
 * Where braces stand. A `span` is all of a pair of backticks. An `example` is inside other code, a
 * value in JSON, or an argument in LaTeX. A line of its own is `prose`, in a block of code too.
 */
export type Setting = "prose" | "span" | "example";

const CODE = /^[ \t]*(`{3,}|~{3,})[^`\n]*\n[^]*?^[ \t]*\1|(?<!`)(`{1,2})(?!`)[^\n]+?\2/gm;
const BEFORE_EXAMPLE =
  /(?:[{,]\s*["'][\w -]+["']\s*:\s*\[?["']?|\\[a-zA-Z]{3,}(?:\{[^{}]*\})?|\^)$/;
const LOOK_BEHIND = 80;

const spans = new WeakMap<WrittenMessage, RegExpExecArray[]>();

export function settingOf({ message, start, text }: Slot): Setting {
  const { content } = message;
  if (!spans.has(message)) spans.set(message, [...content.matchAll(CODE)]);
  const code = spans
    .get(message)
    ?.find(({ index, 0: whole }) => index < start && start < index + whole.length);
  if (!code) {
    const before = content.slice(Math.max(0, start - LOOK_BEHIND), start);
    return BEFORE_EXAMPLE.test(before) ? "example" : "prose";
  }
  const [whole, fence, ticks = ""] = code;
  if (!fence) return whole === ticks + text + ticks ? "span" : "example";
  const line = content.slice(content.lastIndexOf("\n", start) + 1, content.indexOf("\n", start));
  return line.trim() === text ? "prose" : "example";
}

export function isWithin(matches: RegExpExecArray[], offset: number): boolean {
  return matches.some(({ index, 0: whole }) => index <= offset && offset < index + whole.length);
}
