// The limits on a file that is read whole, and may stand for far more than it holds.

import type { Ambiguity } from "../mapping";
import { MAX_DOCUMENT_SIZE, MAX_VALUES, megabytes, millions } from "./limits";
import { Unreadable } from "./record";

const CURE = "Keep fewer rows, or save them as CSV or JSONL, which may be of any size.";

export function refused(message: string, ambiguity?: Ambiguity): Unreadable {
  return new Unreadable({ line: 1, column: 1, message, ...(ambiguity && { ambiguity }) });
}

export function tooLarge(): Unreadable {
  return refused(`This file holds over ${megabytes(MAX_DOCUMENT_SIZE)} once unpacked. ${CURE}`);
}

/** `what` reads on from "3 million". */
export function requireFewValues(count: number, what: string): void {
  if (count > MAX_VALUES)
    throw refused(`This file has over ${millions(MAX_VALUES)} ${what}. ${CURE}`);
}

/** Gives a function that adds up sizes, and throws once they pass the limit. */
export function sizeCounter(): (size: number) => void {
  let total = 0;
  return (size) => {
    total += Math.max(0, size);
    if (total > MAX_DOCUMENT_SIZE) throw tooLarge();
  };
}
