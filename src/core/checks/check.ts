import type { JsonObject } from "../json";
import type { Code } from "./code";
import type { PersonalKind } from "./leaks";

export const LENGTH_UNITS = ["characters", "words", "lines"] as const;

export interface TextTest {
  type: "equals" | "startsWith" | "contains" | "containsAny";
  values: string[];
  ignoreCase?: boolean;
}

export interface RegexTest {
  type: "regex";
  pattern: string;
  flags: string;
}

export interface LengthTest {
  type: "length";
  min?: number;
  max?: number;
  unit: (typeof LENGTH_UNITS)[number];
}

export interface JsonTest {
  type: "json" | "containsJson";
  schema?: JsonObject;
}

/** A check that a program has registered. `test` is its name. */
export interface CustomTest {
  type: "custom";
  test: string;
}

export interface ColumnTest {
  type: "equalsColumn";
  column: string;
  ignoreCase?: boolean;
}

/** The author's own function of the output and the row. */
export interface ScriptTest {
  type: "script";
  code: Code;
  /** The lowest score that passes. */
  threshold?: number;
}

/** What the target may take for one output, in milliseconds or US dollars. */
export interface LimitTest {
  type: "latency" | "cost";
  max: number;
}

export type Test =
  | ColumnTest
  | ScriptTest
  | LimitTest
  | CustomTest
  | TextTest
  | RegexTest
  | LengthTest
  | JsonTest
  | { type: "equalsJson"; value: unknown }
  | { type: "noSecrets" }
  | { type: "noPersonalData"; kinds?: PersonalKind[] };

/** A test of an answer that needs no model. With `not`, it passes where the test fails. */
export type Check = Test & {
  not?: boolean;
  name?: string;
  /** The place in a JSON answer that is tested in place of the whole. */
  path?: string;
  /** Its values hold placeholders, which the row fills. */
  template?: true;
};

export interface CheckResult {
  /** The same in every row that has this check, such as `contains "refund"`. */
  name: string;
  pass: boolean;
  /** Why it failed. */
  reason?: string;
  /** From 0 to 1, where a script gave one. */
  score?: number;
  /** In ranking, the output that was checked. */
  output?: string;
}

export function schemaOf(check: Check): JsonObject | undefined {
  return "schema" in check ? check.schema : undefined;
}
