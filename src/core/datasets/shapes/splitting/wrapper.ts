import { isObject } from "../../../json";
import { quoteAll } from "../../../text";
import { mapFields } from "../../fields";
import type { GoodRecord, RawRecord } from "../../formats/record";
import type { FieldMap } from "../../mapping";
import { readTurns } from "../reading/messages";
import { matchedName, meaningOf } from "../reading/names";
import { isList, member } from "../reading/values";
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
  const own = reading(fields, map);
  // In a file of lines, an object with an input is a row, whatever examples it holds.
  if (own === "answered" || (own && inLines)) return undefined;

  const keys = Object.keys(fields).filter((key) => {
    const list = fields[key];
    if (!isList(list) || readTurns(list) || meaningOf(key)) return false;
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
  const defaults = member(fields.defaultTest, "vars");
  return {
    records: list.map((item, index) => partOf(record, [key, index], withVars(item, defaults))),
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

/** A promptfoo config gives its default variables to every test. */
function withVars(test: unknown, defaults: unknown): unknown {
  if (!isObject(test) || !isObject(defaults)) return test;
  const own = test.vars ?? {};
  return isObject(own) ? { ...test, vars: { ...defaults, ...own } } : test;
}
