import { asText, isObject } from "../../../json";
import type { BadRecord, GoodRecord, RawRecord } from "../../formats/record";

export const TOO_DEEP = "This row is nested too deeply. Flatten it.";

type Path = (string | number)[];

/** The value at a path of a record, as a record with a range of its own. */
export function partOf(whole: GoodRecord, path: Path, value: unknown): RawRecord {
  const { line, endLine } = whole.rangeOf?.(path) ?? whole;
  if (!isObject(value)) {
    const message =
      typeof value === "string" && value.startsWith("file://")
        ? "This entry points to another file. Open that file as the dataset."
        : "This entry is not an object with named fields. Write it as one, or remove it.";
    return refusal({ line, endLine, fields: { value } }, message);
  }
  return { line, endLine, fields: value, rangeOf: (rest) => whole.rangeOf?.([...path, ...rest]) };
}

export function refusal({ line, endLine, fields }: GoodRecord, message: string): BadRecord {
  return { line, endLine, column: 1, text: asText(Object.keys(fields)), message };
}

export function guarded(
  record: GoodRecord,
  split: () => RawRecord[] | undefined,
): RawRecord[] | undefined {
  try {
    return split();
  } catch (error) {
    if (error instanceof RangeError) return [refusal(record, TOO_DEEP)];
    throw error;
  }
}
