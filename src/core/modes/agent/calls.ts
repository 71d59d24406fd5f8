import { LosslessNumber, parse, splitNumber } from "lossless-json";
import type { Step } from "../../datasets/row";
import { canonicalJson, isObject, tryParse } from "../../json";

/** A step that calls a tool. */
export interface Call {
  /** Its place among all the steps, from 1. */
  number: number;
  tool: string;
  step: Step;
  /** Undefined where the arguments are not JSON. A call without any has `{}`. */
  values: unknown;
  /** The same for arguments that are equal as JSON values. */
  argumentsKey: string;
  failed: boolean;
}

export function callsOf(steps: Step[] = []): Call[] {
  return steps.flatMap((step, index) => {
    const { tool } = step;
    if (tool === undefined) return [];
    const text = step.arguments?.trim() || "{}";
    const values = tryParse(text);
    const argumentsKey = values === undefined ? JSON.stringify(text) : keyOf(text);
    const failed = errorOf(step) !== undefined;
    return [{ number: index + 1, tool, step, values, argumentsKey, failed }];
  });
}

/** Keeps every digit, so that long ids differ, while 1, 1.0 and 1e0 are one number. */
function keyOf(json: string): string {
  try {
    return canonicalJson(parse(json, undefined, normalNumber));
  } catch {
    // A key with two values, or nesting too deep: such arguments equal only their own text.
    return json;
  }
}

function normalNumber(text: string): LosslessNumber {
  const { sign, digits, exponent } = splitNumber(text);
  return new LosslessNumber(`${sign}0.${digits}e${exponent + 1}`);
}

const OPENS_WITH_ERROR =
  /^\s*(?:\w{0,40}(?:error|exception):|Traceback \(most recent call last\))/i;

/** Most APIs have no mark for a failed call, so a result that spells out an error is one too. */
export function errorOf({ error, result }: Step): string | undefined {
  if (error !== undefined || result === undefined) return error;
  if (OPENS_WITH_ERROR.test(result)) return result;
  const value = result.includes('"error"') ? tryParse(result) : undefined;
  return isObject(value) && (value.error || value.status === "error") ? result : undefined;
}
