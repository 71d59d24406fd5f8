import { tryParse } from "./json";

/** What opens and closes a model's thinking, where a server leaves it in the text. */
const TAGS: [open: string, close: string][] = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["<thought>", "</thought>"],
  ["<reasoning>", "</reasoning>"],
  ["<seed:think>", "</seed:think>"],
  ["[THINK]", "[/THINK]"],
  ["◁think▷", "◁/think▷"],
  ["<|begin_of_thought|>", "<|end_of_thought|>"],
  ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
];

/** As in "<think> is a tag". */
const SPOKEN_OF = /^(?:[.,:;]| +(?:is|are|and|or|tags?|blocks?|opens|starts|begins|marks|means)\b)/;
const QUOTED = /^(?:``|""|''|“”|‘’|\(\))$/;
/** Looking at every tag of a reply that repeats one would take quadratic time. */
const MOST_MENTIONS = 50;

export interface Split {
  answer: string;
  /** Absent where the text starts with no block. It may be empty. */
  thinking?: string;
}

/** Takes leading thinking off a reply. A chat template may have put the opening tag in the prompt. */
export function splitThinking(text: string): Split {
  let split = openedBlock(text) ?? unopenedBlock(text);
  if (!split) return { answer: text };
  const blocks = [split.thinking];
  for (let next = openedBlock(split.answer); next; next = openedBlock(split.answer)) {
    blocks.push(next.thinking);
    split = next;
  }
  return { answer: split.answer, thinking: joinThinking(blocks) ?? "" };
}

export function joinThinking(parts: (string | undefined)[]): string | undefined {
  const kept = parts.map((part) => part?.trim()).filter(Boolean);
  return kept.length > 0 ? kept.join("\n\n") : undefined;
}

function openedBlock(text: string): Split | undefined {
  const start = text.trimStart();
  const [open, close] = TAGS.find(([tag]) => start.startsWith(tag)) ?? [];
  if (open === undefined || close === undefined) return undefined;
  const rest = start.slice(open.length);
  const end = endOfThinking(rest, close);
  if (end !== undefined) return splitAt(rest, end, close);
  if (SPOKEN_OF.test(rest)) return undefined;
  return splitAt(rest, rest.includes(close) ? rest.indexOf(close) : rest.length, close);
}

function unopenedBlock(text: string): Split | undefined {
  for (const [open, close] of TAGS) {
    const end = endOfThinking(text, close);
    if (end === undefined || text.slice(0, end).includes(open)) continue;
    // In JSON, the tag is part of a string.
    return tryParse(text) === undefined ? splitAt(text, end, close) : undefined;
  }
  return undefined;
}

function splitAt(text: string, end: number, close: string): Split {
  return { thinking: text.slice(0, end), answer: text.slice(end + close.length).trimStart() };
}

/** The place of the first closing tag that is not just mentioned. */
function endOfThinking(text: string, close: string): number | undefined {
  let at = text.indexOf(close);
  for (let seen = 0; at >= 0 && seen < MOST_MENTIONS; seen++) {
    if (!isMention(text.slice(0, at), text.slice(at + close.length))) return at;
    at = text.indexOf(close, at + 1);
  }
  return undefined;
}

/** A mentioned tag is quoted, is in code, or stands in a sentence as a word does. */
function isMention(before: string, after: string): boolean {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const isInside = (text: string, mark: string): boolean => text.split(mark).length % 2 === 0;
  return (
    QUOTED.test(before.slice(-1) + after.slice(0, 1)) ||
    isInside(before, "```") ||
    isInside(line, "`") ||
    /[\p{L}\p{N},:] $/u.test(line.slice(-3)) ||
    (before === "" ? SPOKEN_OF : /^[.,;:)]/).test(after)
  );
}
