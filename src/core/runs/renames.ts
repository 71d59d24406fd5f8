import { stemOf } from "./history";
import { type HistoryLine, targetNameOf } from "./line";
import type { RunHeader } from "./run";

/** A file or folder that got another name. The paths are as journals have them. */
export interface Rename {
  from: string;
  to: string;
  /** ISO 8601. What started later is of a new file with the old name. */
  at: string;
}

/** Where a path of that time leads now. `renames` are oldest first. */
export function pathNow(path: string, startedAt: string, renames: readonly Rename[]): string {
  let now = path;
  for (const { from, to, at } of renames) {
    if (startedAt < at && `${now}/`.startsWith(`${from}/`)) now = to + now.slice(from.length);
  }
  return now;
}

/** A header with the names that its files have now. An experiment named after one follows it. */
export function headerNow(header: RunHeader, renames: readonly Rename[]): RunHeader {
  const now = lineNow(header, header.startedAt, renames);
  if (now === header || header.experiment !== stemOf(header.suite ?? header.dataset)) return now;
  return { ...now, experiment: stemOf(now.suite ?? now.dataset) };
}

/** A line of that time, with the names that its files have now. */
export function lineNow<Of extends HistoryLine>(
  line: Of,
  startedAt: string,
  renames: readonly Rename[],
): Of {
  if (renames.length === 0) return line;
  const now = (path: string): string => pathNow(path, startedAt, renames);
  const { dataset, suite, subject } = line;
  return {
    ...line,
    dataset: now(dataset),
    ...(suite !== undefined && { suite: now(suite) }),
    ...(subject?.prompt && { subject: withPromptAt(subject, now(subject.prompt.path)) }),
  };
}

function withPromptAt(
  subject: NonNullable<HistoryLine["subject"]>,
  path: string,
): HistoryLine["subject"] {
  const { prompt, variant } = subject;
  if (!prompt || prompt.path === path) return subject;
  const fileOf = (whole: string): string => whole.slice(whole.lastIndexOf("/") + 1);
  return {
    ...subject,
    prompt: { ...prompt, path },
    // It can be told from the variant's name only by the prompt's old one.
    targetName: targetNameOf(subject),
    variant: variant?.replace(fileOf(prompt.path), () => fileOf(path)),
  };
}
