// The format of NAME.labels.jsonl. Each line stands alone, so their order does not matter.

import { type RowContent, ungrouped } from "../../datasets/row";
import { UserError } from "../../errors";
import { digest } from "../../hash";
import { canonicalJson, isObject, type JsonObject, tryParse } from "../../json";
import type { Winner } from "../../runs/verdict";
import type { Scale } from "../../scale";

export const LABELS_FORMAT = 1;

/** A number is a grade, on the scale that people see. */
export type LabelValue = "pass" | "fail" | Winner | number;

/** How the row came to be labelled: from one of the queues, or by the author's own choice. */
export type Chosen = "random" | "unsure" | "hand";

export interface LabelLine {
  format: typeof LABELS_FORMAT;
  id: string;
  /** The `outputHash` of what was labelled. */
  output: string;
  /** Tells apart rows with one input and one answer. Older lines lack it. */
  inputHash?: string;
  /** Null removes the label. */
  label: LabelValue | "skip" | null;
  /** The scale of a grade. */
  scale?: Scale;
  chosen: Chosen;
  note?: string;
  /** ISO 8601. Of the lines for one row and output, the latest stands. */
  at: string;
}

export interface LabelBook {
  /** By row id, the line that stands for each output. */
  rows: Map<string, Map<string, LabelLine>>;
  /** The numbers of the lines that could not be read. */
  unreadable: number[];
}

const WORDS: unknown[] = ["pass", "fail", "a", "b", "tie", "skip", null];
const CHOICES: unknown[] = ["random", "unsure", "hand"];
const CONFLICT_MARKER = /^([<=>|])\1{6}/;

/** Covers the question and what answered it. A new reference, tag or check leaves it alone. */
export function outputHash(content: RowContent): string {
  const { input, output, output_a, output_b, outputs, steps } = ungrouped(content);
  // The last of several outputs is the default candidate, which a label is about.
  const last = outputs && Object.keys(outputs).at(-1);
  return digest(canonicalJson({ input, output, output_a, output_b, outputs, last, steps }));
}

/** Both sides of an unresolved merge are read. */
export function parseLabels(text: string, fileName: string): LabelBook {
  const book: LabelBook = { rows: new Map(), unreadable: [] };
  text.split("\n").forEach((source, index) => {
    if (source.trim() === "" || CONFLICT_MARKER.test(source)) return;
    const line = tryParse(source);
    if (isObject(line) && typeof line.format === "number" && line.format > LABELS_FORMAT) {
      throw new UserError(
        `${fileName}:${index + 1} was written by a newer JudgeLens. Update JudgeLens to use these labels.`,
      );
    }
    if (isObject(line) && isLabelLine(line)) enter(book, line);
    else book.unreadable.push(index + 1);
  });
  return book;
}

function enter({ rows }: LabelBook, line: LabelLine): void {
  const outputs = rows.get(line.id) ?? new Map<string, LabelLine>();
  const standing = outputs.get(line.output);
  if (!standing || byTime(line, standing) > 0) rows.set(line.id, outputs.set(line.output, line));
}

/** A draw is settled by the text, so that every merge of the same lines reads alike. */
export function byTime(first: LabelLine, second: LabelLine): number {
  const gap = Date.parse(first.at) - Date.parse(second.at);
  return gap || (canonicalJson(first) > canonicalJson(second) ? 1 : -1);
}

function isLabelLine(line: JsonObject): line is JsonObject & LabelLine {
  const { format, id, output, inputHash, label, scale, chosen, note, at } = line;
  return (
    format === LABELS_FORMAT &&
    typeof id === "string" &&
    typeof output === "string" &&
    (inputHash === undefined || typeof inputHash === "string") &&
    (typeof label === "number" ? isOnScale(label, scale) : WORDS.includes(label)) &&
    CHOICES.includes(chosen) &&
    (note === undefined || typeof note === "string") &&
    typeof at === "string" &&
    !Number.isNaN(Date.parse(at))
  );
}

export function isOnScale(grade: number, scale: unknown): boolean {
  if (!isObject(scale)) return false;
  const { min, max } = scale;
  if (typeof min !== "number" || typeof max !== "number") return false;
  return min < max && grade >= min && grade <= max;
}
