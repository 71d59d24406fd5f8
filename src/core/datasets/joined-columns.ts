// An input that is made of several columns, as in `fields: { input: Subject + Body }`.
import { asText, type JsonObject } from "../json";
import { follow, isBlank } from "./shapes/reading/values";

export const COLUMN_JOINER = " + ";

interface Joined {
  /** A line of `name: value` for each column that is not blank. */
  text: string;
  /** The row's own fields that hold them. */
  roots: string[];
  missing: string[];
}

/** Undefined unless the path joins several names, and the row has one of them. */
export function joinColumns(fields: JsonObject, path: string): Joined | undefined {
  const parts = path.split(COLUMN_JOINER);
  if (parts.length < 2) return undefined;
  const lines: string[] = [];
  const roots: string[] = [];
  const missing: string[] = [];
  while (parts.length > 0) {
    // A column's own name may hold the joiner, so the longest name wins.
    const last = parts.findLastIndex((_, at) =>
      follow(fields, parts.slice(0, at + 1).join(COLUMN_JOINER)),
    );
    const name = parts.splice(0, Math.max(last, 0) + 1).join(COLUMN_JOINER);
    const found = follow(fields, name);
    if (found) roots.push(found.root);
    else missing.push(name);
    if (found && !isBlank(found.value)) lines.push(`${name}: ${asText(found.value)}`);
  }
  return roots.length > 0 ? { text: lines.join("\n"), roots, missing } : undefined;
}

/** The path that joins all of these columns but the answer's. Undefined if there is no other. */
export function allBut(columns: string[], answer: string | undefined): string | undefined {
  const holds = (outer: string, inner = ""): boolean => `${inner}.`.startsWith(`${outer}.`);
  const others = columns.filter(
    (one) => answer === undefined || !(holds(one, answer) || holds(answer, one)),
  );
  const outermost = others.filter((one) => !others.some((two) => two !== one && holds(two, one)));
  return outermost.join(COLUMN_JOINER) || undefined;
}
