import type { BadRecord } from "./record";

/** What is wrong, and where. Lines and columns count from 1. */
export interface Fault {
  line: number;
  column: number;
  message: string;
}

/** Stops a parser at its first fault. It never leaves the readers. */
export class Unreadable extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

export function badRecord(fault: Fault, text = "", endLine = fault.line): BadRecord {
  return { ...fault, endLine, text };
}
