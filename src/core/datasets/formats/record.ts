import type { JsonObject } from "../../json";
import type { Ambiguity } from "../mapping";
import type { Test } from "../../promptfoo/test";

/** Lines count from 1. */
export interface LineRange {
  line: number;
  endLine: number;
}

/** One record of a file, before its fields have a meaning. Numbers keep their digits. */
export interface GoodRecord extends LineRange {
  fields: JsonObject;
  /** Every value is the text of a cell, so a list arrives as the text that spells it. */
  cells?: boolean;
  /** For a test of a promptfoo config, with whether the config has prompts for it. */
  test?: Test;
  hasPrompts?: boolean;
  /** Where a value inside the record stands, for a record that holds several rows. */
  rangeOf?: (path: (string | number)[]) => LineRange | undefined;
}

/** A record that cannot be read, or a whole file that cannot. */
export interface BadRecord extends LineRange, Fault {
  text: string;
}

export type RawRecord = GoodRecord | BadRecord;

/** Tells the user something about how the file was read, such as its encoding. */
export type Notify = (notice: string) => void;

/** What is wrong, and where. Lines and columns count from 1. */
export interface Fault {
  line: number;
  column: number;
  message: string;
  /** The question whose answer would make it readable. */
  ambiguity?: Ambiguity;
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
