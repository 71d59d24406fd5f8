import { asText, type JsonObject, tryParse } from "../../../json";
import { structured } from "../reading/literal";
import { isBlank, keyOf } from "../reading/values";
import type { Found } from "../shape";

/** What one record of a log says, whichever tool wrote it. */
export interface LogEntry {
  /**
   * A `call` to a model; the application's `work` around such calls; an `example` of a dataset,
   * whose reply is the right one; a `part` that belongs to the call with its id; any `other` thing;
   * or `unknown`, which is a row only if the suite says where its input is.
   */
  kind: "call" | "work" | "example" | "part" | "other" | "unknown";
  id?: Found;
  traceId?: string;
  parentId?: string;
  request?: Found;
  reply?: Found;
  reference?: Found;
  system?: Found;
  tools?: Found;
  model?: Found;
  /** What the call failed with. */
  error?: string;
  /** What to tell the author if it has no request. */
  lacksRequest?: string;
}

export interface LogFormat {
  name: string;
  /** Such a record has at least one of these names. */
  signs: string[];
  /** Undefined for a record of another kind. */
  read(fields: JsonObject): LogEntry | undefined;
  /** The records that a call and its parts make together. The file may lack the call. */
  join?(call: JsonObject | undefined, parts: JsonObject[]): JsonObject[];
}

/** The first of these fields that is not blank. A table has a blank cell for a `null`. */
export function field(fields: JsonObject, ...names: string[]): Found | undefined {
  for (const name of names) {
    const path = keyOf(fields, name);
    if (path !== undefined && !isBlank(fields[path])) return { path, value: fields[path] };
  }
  return undefined;
}

/** A member of a field, which may be JSON text. */
export function inside(found: Found | undefined, ...names: string[]): Found | undefined {
  const parent = structured(found?.value);
  const key = keyOf(parent, ...names);
  if (!found || key === undefined) return undefined;
  const value = (parent as JsonObject)[key];
  return isBlank(value) ? undefined : { path: `${found.path}.${key}`, value };
}

export function textOfField(found: Found | undefined): string | undefined {
  return found && asText(found.value);
}

/** A word such as a record's type, however a table's editor has left its case and spacing. */
export function wordIn(found: Found | undefined): string | undefined {
  return textOfField(found)?.normalize("NFKC").toLowerCase().trim().replace(/\.$/, "");
}

/** The text inside a JSON string, as some exports encode a text once more than they should. */
export function unquoted(value: unknown): unknown {
  const inner = typeof value === "string" && value.startsWith('"') ? tryParse(value) : undefined;
  return typeof inner === "string" ? unquoted(inner) : value;
}

/** An error's message, or all of it if it has none. */
export function errorText(error: Found | undefined): string | undefined {
  return textOfField(inside(error, "message") ?? error);
}
