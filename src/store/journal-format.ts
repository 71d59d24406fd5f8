import type { JsonSchema, Message } from "../core/models/model";
import type { Exchange, RowRecord, RunEnd, RunHeader } from "../core/runs/run";
import type { Extent } from "./files";

export const JOURNAL_FORMAT = 1;

/** What many requests have in common: their first message, and the reply's schema. */
export interface SharedLine {
  type: "shared";
  message: Message | undefined;
  schema: JsonSchema | undefined;
}

interface StoredExchange extends Omit<Exchange, "request"> {
  /** Where the rest of the request is, in the same journal. */
  shared: Extent;
  messages: Message[];
}

export interface RowLine extends Omit<RowRecord, "exchanges"> {
  type: "row";
  exchanges: StoredExchange[];
}

export type JournalLine =
  ({ type: "run"; format: number } & RunHeader) | SharedLine | RowLine | ({ type: "end" } & RunEnd);

/** Where a row's record is. */
export interface RecordLocation {
  path: string;
  extent: Extent;
}
