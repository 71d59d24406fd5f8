import type { JsonSchema } from "../models/model";

/** A test of an answer that needs no model. */
export interface Check {
  type: "equals" | "contains" | "regex" | "length" | "json" | "secrets" | "pii";
  value?: string | JsonSchema;
}

export interface CheckResult {
  /** The same in every row that has this check, such as `contains "refund"`. */
  name: string;
  pass: boolean;
  /** Why it failed. */
  reason?: string;
  /** In ranking, the output that was checked. */
  output?: string;
}
