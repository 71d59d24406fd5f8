import { isObject } from "../core/json";
import type { JsonSchema, Message } from "../core/models/model";
import { MODE_NAMES } from "../core/modes/modes";
import type { Exchange, RowRecord, RunEnd, RunHeader } from "../core/runs/run";
import type { Extent } from "./files";

/** What a run writes, and what that becomes when it is packed. */
export const JOURNAL_FORMAT = 1;
export const PACKED_FORMAT = 2;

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

type Fits = (value: unknown) => boolean;

const text: Fits = (value) => typeof value === "string";
const flag: Fits = (value) => typeof value === "boolean";
const number: Fits = Number.isFinite;
const count: Fits = (value) => Number.isSafeInteger(value) && Number(value) >= 0;

/** A weighted mean may lie a rounding error beyond its scale. */
const share: Fits = (value) => typeof value === "number" && Math.abs(value - 0.5) < 0.5 + 1e-9;

function oneOf(...values: unknown[]): Fits {
  return (value) => values.includes(value);
}

function either(...choices: Fits[]): Fits {
  return (value) => choices.some((fits) => fits(value));
}

function optional(fits: Fits): Fits {
  return (value) => value === undefined || fits(value);
}

function list(fits: Fits): Fits {
  return (value) => Array.isArray(value) && value.every(fits);
}

function map(fits: Fits): Fits {
  return (value) => isObject(value) && Object.values(value).every(fits);
}

function having(fields: Record<string, Fits>): Fits {
  const entries = Object.entries(fields).map(([name, fits]) => ({ name, fits }));
  return (value) => {
    if (!isObject(value)) return false;
    for (const { name, fits } of entries) if (!fits(value[name])) return false;
    return true;
  };
}

const scale = having({ min: number, max: number });
const error = having({ code: text, message: text });

const header = having({
  type: oneOf("run"),
  startedAt: text,
  dataset: text,
  suite: optional(text),
  subject: optional(
    having({
      variant: optional(text),
      prompt: optional(having({ path: text, text, includes: optional(map(text)) })),
      target: isObject,
    }),
  ),
  experiment: optional(text),
  rows: count,
  subset: optional(having({ shard: optional(having({ index: count, count })) })),
  notices: list(text),
  settings: having({
    judge: having({ model: text }),
    mode: oneOf(...MODE_NAMES),
    criteria: list(having({ name: text, scale })),
    scale,
    checks: optional(list(isObject)),
  }),
});

const verdict = having({
  score: share,
  pass: flag,
  criteria: map(having({ score: share, reason: text })),
  judges: list(text),
  samples: isObject,
  judgments: list(isObject),
  warnings: list(having({ code: text, message: text })),
  notes: list(text),
});

const row = having({
  type: oneOf("row"),
  id: text,
  line: count,
  content: having({
    input: optional(either(text, list(isObject))),
    output: optional(text),
    tags: optional(list(text)),
  }),
  columns: optional(isObject),
  outcome: either(
    having({ status: oneOf("scored"), verdict }),
    having({ status: oneOf("error"), error }),
    having({ status: oneOf("not-applicable", "skipped"), reason: text }),
  ),
  checks: optional(list(having({ name: text, pass: flag }))),
  metrics: optional(map(number)),
  exchanges: list(having({ answers: list(having({ attempts: list(isObject) })) })),
});

const end = having({
  type: oneOf("end"),
  state: oneOf("complete", "partial", "cancelled", "stopped"),
  error: optional(error),
  notices: list(text),
  durationMs: number,
});

const anyLine = either(row, having({ type: oneOf("shared") }), header, end);

/**
 * Whether a line has what every reader relies on. A schema library would be too slow for a run of
 * 100,000 rows.
 */

export function isJournalLine(line: unknown): line is JournalLine {
  return anyLine(line);
}
