// A promptfoo test as a row holds it, and how its assertions add up.

import type { Check } from "../checks/check";
import type { Code } from "../checks/code";
import type { JsonObject } from "../json";
import { sum } from "../stats/describe";

export type Expectation =
  | { kind: "check"; check: Check }
  | { kind: "equals" | "starts-with"; text: string }
  | { kind: "word-count"; min?: number; max?: number }
  | { kind: "levenshtein"; text: string; threshold: number }
  | { kind: "similar"; texts: string[]; threshold: number }
  | { kind: "code"; code: Code; threshold?: number; config?: unknown }
  | { kind: "graded"; statements: string[] };

interface Weighted {
  name: string;
  /** With 0, it is reported and cannot fail. */
  weight: number;
}

export type Single = Expectation & Weighted & { not?: true; transform?: Code };

export interface Group {
  assertions: Assertion[];
  /** With it, the weighted mean of the scores decides. Without it, every assertion must pass. */
  threshold?: number;
}

export type Assertion = Single | (Group & Weighted & { kind: "set" });

/** What became of the request, for the assertions to look at. */
export interface Response {
  prompt: string;
  /** The output is the JSON of a value, which code is given in place of the text. */
  isValue?: true;
}

export interface Test extends Group {
  vars: JsonObject;
  /** For the `context.test` of code. */
  about?: JsonObject;
  /** Stand around the prompt's template. */
  prefix?: string;
  suffix?: string;
  transform?: Code;
  /** Its `providerOutput`, which no target is asked for. */
  output?: unknown;
  /** Why it cannot be run. It is then an error. */
  fault?: string;
  /** Present once the row has its output. */
  response?: Response;
}

/** What a config's provider does before and after its call. */
export interface ProviderSteps {
  /** What a program is sent, where it is not a model. */
  input?: (prompt: string, vars: JsonObject) => string;
  /** A reply that is JSON reaches code as a value, and not as text. */
  json?: true;
  /** The place of the output in that JSON. */
  path?: string;
  transforms?: Code[];
}

export interface Result {
  pass: boolean;
  score: number;
  reason: string;
}

export function singlesOf({ assertions }: Group): Single[] {
  return assertions.flatMap((one) => (one.kind === "set" ? singlesOf(one) : one));
}

export function codeIn(test: Test): Code[] {
  const own = singlesOf(test).flatMap((one) => [
    one.transform,
    one.kind === "code" ? one.code : undefined,
  ]);
  return [test.transform, ...own].filter((code) => code !== undefined);
}

/** Undefined while a result that it needs is unknown. */
export function resultOf(
  assertion: Assertion,
  results: ReadonlyMap<Single, Result>,
): Result | undefined {
  const result = assertion.kind === "set" ? addUp(assertion, results) : results.get(assertion);
  return result && assertion.weight === 0 ? { ...result, pass: true } : result;
}

export function addUp(
  { assertions, threshold }: Group,
  results: ReadonlyMap<Single, Result>,
): Result | undefined {
  const parts = assertions.flatMap((one) => {
    const result = resultOf(one, results);
    return result ? { ...one, ...result } : [];
  });
  if (parts.length < assertions.length) return undefined;
  const weight = sum(parts.map((part) => part.weight));
  const score = weight > 0 ? sum(parts.map((part) => part.score * part.weight)) / weight : 0;
  const failures = parts
    .filter(({ pass }) => !pass)
    .map(({ name, reason }) => `Failed ${name}: ${reason}`);
  if (threshold === undefined)
    return { pass: failures.length === 0, score, reason: failures.join(" ") };
  const pass = score >= threshold;
  const standing = `The score ${shown(score)} ${pass ? "reaches" : "is below"} the threshold ${threshold}.`;
  return { pass, score, reason: [standing, ...failures].join(" ") };
}

export function shown(value: number): string {
  return String(Number(value.toPrecision(3)));
}
