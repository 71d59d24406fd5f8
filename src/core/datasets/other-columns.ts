import { asText, type JsonObject, parseWithoutRounding } from "../json";
import { formatCount } from "../runs/wording";
import type { Row } from "./row";
import { follow } from "./shapes/reading/values";

/** What a cell of Excel holds. A column of images or recordings must not fill the journal. */
const LONGEST_VALUE = 32_767;

/** The row's fields that have no standard meaning, as plain JSON. Undefined if it has none. */
export function otherColumns({ fields, mapping: { unused } }: Row): JsonObject | undefined {
  if (unused.length === 0) return undefined;
  return Object.fromEntries(
    unused.map((path) => {
      const value = Object.hasOwn(fields, path) ? fields[path] : follow(fields, path)?.value;
      return [path, storable(value ?? null)];
    }),
  );
}

function storable(value: unknown): unknown {
  const text = asText(value);
  if (text.length > LONGEST_VALUE) return `[Left out: ${formatCount(text.length)} characters]`;
  return typeof value === "string" ? value : parseWithoutRounding(text);
}
