import { isObject, type JsonObject } from "../../../json";
import { quoteAll } from "../../../text";
import { mapFields } from "../../fields";
import type { GoodRecord, RawRecord } from "../../formats/record";
import type { FieldMap } from "../../mapping";
import { readTurns } from "../reading/messages";
import { matchedName, meaningOf } from "../reading/names";
import { isList, listOf, member } from "../reading/values";
import { partOf, refusal } from "./parts";

const LIST_NAMES = new Set(
  "data rows examples tests testcases cases goldens items records samples dataset instances".split(
    " ",
  ),
);

interface Unwrapped {
  records: RawRecord[];
  notice?: string;
}

/** The rows inside an object that is a whole file. Undefined when the object is itself a row. */
export function unwrap(
  record: GoodRecord,
  map: FieldMap | undefined,
  inLines: boolean,
): Unwrapped | undefined {
  const { fields } = record;
  if ("prompts" in fields && typeof fields.tests === "string") {
    return { records: [partOf(record, ["tests"], fields.tests)] };
  }
  const lists = Object.keys(fields).filter((key) => isList(fields[key]) && !meaningOf(key));
  // Reading a long row is slow, and without such a list nothing depends on it.
  if (lists.length === 0) return undefined;
  const own = reading(fields, map);
  // In a file of lines, an object with an input is a row, whatever examples it holds.
  if (own === "answered" || (own && inLines)) return undefined;

  const keys = lists.filter((key) => {
    const list = fields[key];
    if (!isList(list) || readTurns(list)) return false;
    const named = LIST_NAMES.has(matchedName(key));
    if (own === "asked") return named && reading(list[0], map) !== undefined;
    return (named && !inLines) || reading(list[0], map) !== undefined;
  });
  const [key] = keys;
  const list = key !== undefined && fields[key];
  if (key === undefined || !isList(list)) return undefined;
  if (keys.length > 1) {
    const message = `The rows could be in any of ${quoteAll(keys)}. Save each list as its own file.`;
    return { records: [refusal(record, message)] };
  }
  const { defaultTest } = fields;
  return {
    records: list.map((item, index) =>
      partOf(record, [key, index], withDefaults(item, defaultTest)),
    ),
    notice: `The rows were read from the list "${key}".`,
  };
}

/** How much of a row a value is. */
function reading(value: unknown, map: FieldMap | undefined): "asked" | "answered" | undefined {
  if (!isObject(value)) return undefined;
  const mapped = mapFields(value, map);
  if ("problem" in mapped) return mapped.ambiguity && "asked";
  const { input, output, output_a, outputs, reference } = mapped.content;
  if ((output ?? output_a ?? outputs) !== undefined) return "answered";
  if (input === undefined && !("vars" in value)) return undefined;
  return reference === undefined ? "asked" : "answered";
}

/** A promptfoo config gives what its `defaultTest` has to every test. */
function withDefaults(test: unknown, defaults: unknown): unknown {
  if (!isObject(test) || defaults === undefined) return test;
  const merged = withMembers(withMembers(test, defaults, "vars"), defaults, "options");
  // Defaults that are kept in a file stand in as an assertion, which is then named as unread.
  const inherited = listOf(typeof defaults === "string" ? defaults : member(defaults, "assert"));
  if (inherited.length === 0 || member(test.options, "disableDefaultAsserts") === true)
    return merged;
  const threshold = test.threshold ?? member(defaults, "threshold");
  const assert = [...listOf(test.assert), ...inherited];
  return { ...merged, assert, ...(threshold !== undefined && { threshold }) };
}

function withMembers(test: JsonObject, defaults: unknown, key: string): JsonObject {
  const inherited = member(defaults, key);
  const own = test[key] ?? {};
  if (!isObject(inherited) || !isObject(own)) return test;
  return { ...test, [key]: { ...inherited, ...own } };
}
