import { excerpt } from "../text";
import { type ClassFilter, isRight, type RowClasses, shareRight } from "./classes";

export const NO_KNOWN_CLASS = "no known class";

const LONGEST_NAME = 60;

function quoted(name: string): string {
  return name === "" ? "no class" : `"${excerpt(name, LONGEST_NAME)}"`;
}

/** As in `Expected "billing", got "refund"`. Of several outputs, it names a wrong one. */
export function describeClasses({ expected, actual }: RowClasses): string {
  const wrong = actual.find((one) => !isRight({ expected, actual: one }));
  return wrong === undefined
    ? `Got ${quoted(expected)}, as expected`
    : `Expected ${quoted(expected)}, got ${quoted(wrong)}`;
}

/** A row's result in a word. With `repeats`, it is right only if all its outputs are. */
export function rightOrWrong(classes: RowClasses): string {
  return shareRight(classes) === 1 ? "Right class" : "Wrong class";
}

/** As in "expected billing, got refund". */
export function describeClassFilter({ expected, actual }: ClassFilter): string {
  return [
    expected !== undefined && `expected ${expected}`,
    actual !== undefined && `got ${actual ?? NO_KNOWN_CLASS}`,
  ]
    .filter(Boolean)
    .join(", ");
}
