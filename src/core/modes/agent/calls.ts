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
  /** The same for calls that were made in one message. */
  message: number;
}

export function callsOf(steps: Step[] = []): Call[] {
  let message = 0;
  return steps.flatMap((step, index) => {
    const { tool } = step;
    if (tool === undefined) return [];
    if (!step.withPrevious) message++;
    const text = step.arguments?.trim() || "{}";
    const values = tryParse(text);
    const argumentsKey = values === undefined ? JSON.stringify(text) : keyOf(text);
    const failed = errorOf(step) !== undefined;
    return [{ number: index + 1, tool, step, values, argumentsKey, failed, message }];
  });
}

/** Whether a call has each of the arguments that `wanted` gives, whatever others it has. */
export function hasArgumentsOf(wanted: Call, call: Call): boolean {
  if (!isObject(wanted.values) || !isObject(call.values)) return false;
  const [some, all] = [wanted, call].map(({ argumentsKey }) => membersOf(argumentsKey));
  const members = new Set(all);
  return some?.every((one) => members.has(one)) ?? false;
}

function membersOf(key: string): string[] | undefined {
  try {
    return Object.entries(parse(key) as object).map(canonicalJson);
  } catch {
    return undefined;
  }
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
