import type { Label } from "../../datasets/labels";
import type { RowSummary } from "../../runs/view";
import type { BiasMeasure, BiasStatus } from "./report";

/** A measure, and the test for the rows behind it. */
export interface Finding extends Omit<BiasMeasure, "code" | "shownRows"> {
  shows?: (row: RowSummary) => boolean;
}

/** Takes each row once, and then says what it found. */
export interface Gauge {
  add(row: RowSummary): void;
  finding(): Finding;
}

export type LabelOf = (row: RowSummary) => Label | undefined;

const MORE_ROWS = "Judge more rows.";

export function adviceFor(status: BiasStatus, cure: string, toTell = MORE_ROWS): string | null {
  if (status === "warning") return cure;
  return status === "cannot-tell" ? toTell : null;
}

export function doesNotApply(message: string, advice: string | null = null): Finding {
  return { status: "not-applicable", effect: null, message, advice };
}

export function idleGauge(why: string, advice?: string): Gauge {
  return { add: () => undefined, finding: () => doesNotApply(why, advice) };
}

export function tooFewRows(what: string): Finding {
  const message = `Too few rows ${what}.`;
  return { status: "cannot-tell", effect: null, message, advice: MORE_ROWS };
}
