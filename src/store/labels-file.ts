import { appendFileSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { messageOf, UserError } from "../core/errors";
import {
  type LabelBook,
  type LabelLine,
  LABELS_FORMAT,
  parseLabels,
} from "../core/trust/calibration/label-lines";
import { readIfThere } from "./files";

export type LabelChange = Omit<LabelLine, "format" | "at">;

export function labelsPathFor(datasetPath: string): string {
  return `${datasetPath.slice(0, datasetPath.length - extname(datasetPath).length)}.labels.jsonl`;
}

export function readLabels(path: string): LabelBook {
  return parseLabels(readText(path), path);
}

/** Adds one line with one write and rewrites nothing, so that two writers lose no label. */
export function appendLabel(
  path: string,
  { id, output }: Pick<LabelLine, "id" | "output">,
  change: (standing: LabelLine | undefined) => LabelChange | undefined,
): void {
  const text = readText(path);
  const standing = parseLabels(text, path).rows.get(id)?.get(output);
  const next = change(standing);
  if (!next) return;
  // The line must win even over one from a clock that runs ahead.
  const time = Math.max(Date.now(), standing ? Date.parse(standing.at) + 1 : 0);
  const line: LabelLine = { format: LABELS_FORMAT, ...next, at: new Date(time).toISOString() };
  const lineBreak = text === "" || text.endsWith("\n") ? "" : "\n";
  try {
    appendFileSync(path, `${lineBreak}${JSON.stringify(line)}\n`);
  } catch (error) {
    throw new UserError(
      `Cannot write ${path} (${messageOf(error)}). Make it writable, and label the row again.`,
    );
  }
}

/** Always UTF-8, whatever its byte-order mark says, as that is how labels are appended. */
function readText(path: string): string {
  return readIfThere(path, () => new TextDecoder().decode(readFileSync(path))) ?? "";
}
