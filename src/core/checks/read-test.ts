import { isLosslessNumber } from "lossless-json";
import { CUSTOM_NAME, CUSTOM_NAME_RULE } from "../custom/registry";
import { messageOf } from "../errors";
import { asText, isObject, type JsonObject, tryParse } from "../json";
import { type Check, LENGTH_UNITS, type TextTest } from "./check";
import type { TestKey } from "./check-keys";
import { languageOf } from "./code";
import { PERSONAL_KINDS } from "./leaks";
import { PLACEHOLDER } from "./placeholders";

/** The message reads on from the name of the place. */
export class CheckMistake extends Error {
  constructor(
    message: string,
    readonly path: string[] = [],
  ) {
    super(message);
  }

  under(key: string): CheckMistake {
    return new CheckMistake(this.message, [key, ...this.path]);
  }
}

type Reader = (value: unknown, ignoreCase: boolean, template?: boolean) => Check;

/** For each key, the check that its value stands for. */
export const TEST_READERS: Record<TestKey, Reader> = {
  equals,
  notEquals: negated(equals),
  equalsColumn,
  contains: texts("contains"),
  containsAny: texts("containsAny"),
  notContains: negated(texts("containsAny")),
  startsWith: texts("startsWith"),
  regex,
  notRegex: negated(regex),
  length,
  json: (value) => bare(value, { type: "json" }),
  jsonSchema: (value) => ({ type: "json", schema: schema(value) }),
  containsJson: (value) => ({
    type: "containsJson",
    schema: value === true ? undefined : schema(value),
  }),
  noSecrets: (value) => bare(value, { type: "noSecrets" }),
  noPersonalData,
  maxLatencyMs,
  maxCost: (value) => ({
    type: "cost",
    max: amount(value, "must be a number of US dollars, such as 0.002"),
  }),
  script,
  custom,
};

function equalsColumn(value: unknown, ignoreCase: boolean): Check {
  const column = isScalar(value) ? asText(value).trim() : "";
  if (column === "") throw new CheckMistake("must be the name of a column, such as expected");
  return { type: "equalsColumn", column, ignoreCase };
}

/** A number that is 0 or more, which a table's cell holds as text. */
function amount(value: unknown, mistake: string): number {
  const number = isScalar(value) ? tryParse(asText(value)) : undefined;
  if (typeof number === "number" && Number.isFinite(number) && number >= 0) return number;
  throw new CheckMistake(mistake);
}

function maxLatencyMs(value: unknown): Check {
  const mistake = "must be a whole number of milliseconds, such as 2000";
  const max = amount(value, mistake);
  if (!Number.isInteger(max)) throw new CheckMistake(mistake);
  return { type: "latency", max };
}

function script(value: unknown): Check {
  const [, path = "", name] = /^(.*?)(?::([\w$]+))?$/.exec(asText(value).trim()) ?? [];
  const language = languageOf(path);
  if (!language) {
    throw new CheckMistake("must be the path of a .js, .mjs, .cjs or .py file, such as tone.py");
  }
  // One script has one name in results and baselines, however its path is written.
  const file = path.replaceAll("\\", "/").replace(/^(?:\.\/)+/, "");
  return { type: "script", code: { language, file, name } };
}

function custom(value: unknown): Check {
  if (typeof value === "string" && CUSTOM_NAME.test(value)) return { type: "custom", test: value };
  throw new CheckMistake(`must be the name of a registered check: ${CUSTOM_NAME_RULE}`);
}

function negated(read: Reader): Reader {
  return (...given) => ({ ...read(...given), not: true });
}

function bare(value: unknown, check: Check): Check {
  if (value === true) return check;
  throw new CheckMistake("takes no value. Write the word alone");
}

function isScalar(value: unknown): boolean {
  return ["string", "number", "boolean"].includes(typeof value) || isLosslessNumber(value);
}

function equals(value: unknown, ignoreCase: boolean): Check {
  if (isScalar(value)) return { type: "equals", values: [asText(value)], ignoreCase };
  if (value === null || value === undefined) throw new CheckMistake("needs a text to compare");
  return { type: "equalsJson", value: tryParse(asText(value)) };
}

function texts(type: TextTest["type"]): Reader {
  return (value, ignoreCase) => {
    const items: unknown[] = Array.isArray(value) ? value : [value];
    if (items.length === 0 || !items.every((item) => isScalar(item) && item !== "")) {
      throw new CheckMistake("must be a text or a list of texts, none of them empty");
    }
    return { type, values: items.map(asText), ignoreCase };
  };
}

function regex(value: unknown, ignoreCase: boolean, template?: boolean): Check {
  if (!isScalar(value) || value === "") {
    throw new CheckMistake("must be a regular expression in quotes, such as '[0-9]+'");
  }
  // Most languages take flags as a prefix such as (?i), which JavaScript does not.
  const [prefix = "", inline = ""] = /^\(\?([ims]+)\)/.exec(asText(value)) ?? [];
  const pattern = asText(value).slice(prefix.length);
  // Unicode mode refuses harmless escapes such as \-, so it is on only where it is needed.
  const unicode = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(pattern);
  const wanted = inline + (ignoreCase ? "i" : "") + (unicode ? "u" : "");
  const flags = [...new Set(wanted)].join("");
  try {
    new RegExp(template ? pattern.replace(PLACEHOLDER, "(?:)") : pattern, flags);
  } catch (error) {
    const fault = messageOf(error).split(": ").at(-1) ?? "";
    throw new CheckMistake(`is not a valid regular expression: ${fault.toLowerCase()}`);
  }
  return { type: "regex", pattern, flags };
}

function length(value: unknown): Check {
  const form = "must be written as { min: 5, max: 80, unit: words }, with a min or a max";
  if (!isObject(value)) throw new CheckMistake(form);
  const stray = Object.keys(value).find((key) => !["min", "max", "unit"].includes(key));
  if (stray !== undefined) throw new CheckMistake("is not one of min, max and unit", [stray]);
  const min = bound(value, "min");
  const max = bound(value, "max");
  if (min === undefined && max === undefined) throw new CheckMistake(form);
  if ((min ?? 0) > (max ?? Infinity)) throw new CheckMistake("must not be above the max", ["min"]);
  const unit = LENGTH_UNITS.find((known) => known === (value.unit ?? "characters"));
  if (!unit) throw new CheckMistake(`must be one of ${LENGTH_UNITS.join(", ")}`, ["unit"]);
  return { type: "length", min, max, unit };
}

function bound(range: JsonObject, key: string): number | undefined {
  if (range[key] === undefined || range[key] === null) return undefined;
  const digits = asText(range[key]);
  if (/^\d+(?:\.0+)?$/.test(digits)) return Number(digits);
  throw new CheckMistake("must be a whole number, 0 or more", [key]);
}

/** Whether it is a valid schema is found out later, by a library that few runs need. */
function schema(value: unknown): JsonObject {
  const plain = tryParse(asText(value));
  if (isObject(plain)) return plain;
  throw new CheckMistake("must be a JSON Schema written in place, such as { required: [id] }");
}

function noPersonalData(value: unknown): Check {
  if (value === true) return { type: "noPersonalData" };
  const named: unknown[] = Array.isArray(value) ? value : [value];
  const kinds = PERSONAL_KINDS.filter((kind) => named.includes(kind));
  if (kinds.length > 0 && kinds.length === new Set(named).size) {
    return { type: "noPersonalData", kinds };
  }
  throw new CheckMistake(`must stand alone, or list some of ${PERSONAL_KINDS.join(", ")}`);
}
