import { sized, spend } from "../limits";
import { checked, floatText } from "./numbers";
import { compare } from "./compare";
import { escapeHtml, join, repeat, rewrite } from "./strings";
import {
  Dict,
  Instance,
  isTuple,
  Markup,
  plain,
  Refusal,
  Sequence,
  typeOf,
  Undefined,
  unsuited,
  type Value,
} from "./values";

/** Python's `str`. */
export function str(value: Value): string {
  if (typeof value === "string") return value;
  if (value instanceof Markup) return value.text;
  return value instanceof Undefined ? "" : repr(value);
}

export function escape(value: Value): Markup {
  return value instanceof Markup ? value : new Markup(sized(escapeHtml(str(value))));
}

/** Python's `repr`. */
export function repr(value: Value): string {
  spend(2);
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "bigint") return String(checked(value));
  if (typeof value === "number") return floatText(value);
  if (typeof value === "string") return quoted(value);
  if (value instanceof Markup) return `Markup(${quoted(value.text)})`;
  if (value instanceof Undefined) return "Undefined";
  if (Array.isArray(value)) return `[${join(value.map(repr), ", ")}]`;
  if (value instanceof Dict) {
    const pairs = value.pairs().map(([key, item]) => `${repr(key)}: ${repr(item)}`);
    return `{${join(pairs, ", ")}}`;
  }
  if (isTuple(value))
    return `(${join(value.items.map(repr), ", ")}${value.items.length === 1 ? "," : ""})`;
  if (value instanceof Sequence && value.type !== "range")
    return `${value.type}(${repr(value.items)})`;
  // Python would print its name or its address in memory, which no author means.
  const reason = `${typeOf(value)} cannot be printed`;
  if (!(value instanceof Instance)) throw new Refusal(reason, "Add | list or | join after it.");
  throw new Refusal(reason, value.call ? "Call it with ()." : "Print one of its members.");
}

const SHORT: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function quoted(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const inner = rewrite(text, /(?! )[\\'\p{C}\p{Z}]/gu, (character) => {
    if (character === "'") return quote === "'" ? "\\'" : "'";
    const code = character.codePointAt(0) ?? 0;
    if (code > 0xffff) return `\\U${hex(code, 8)}`;
    return SHORT[character] ?? (code > 0xff ? `\\u${hex(code, 4)}` : `\\x${hex(code, 2)}`);
  });
  return sized(quote + inner + quote);
}

function hex(code: number, digits: number): string {
  return code.toString(16).padStart(digits, "0");
}

/** As Jinja's `tojson`: keys in order, and nothing but ASCII that is safe in HTML. */
export function json(given: Value, indent?: string, depth = 0): string {
  spend(2);
  const value = plain(given);
  if (typeof value === "string") return htmlSafe(JSON.stringify(value));
  if (typeof value === "bigint" || Number.isFinite(value)) return repr(value);
  if (value === null || typeof value !== "object") return String(value);
  const inner = (item: Value): string => json(item, indent, depth + 1);
  const enclose = (open: string, parts: string[], close: string): string => {
    if (indent === undefined || parts.length === 0) return open + join(parts, ", ") + close;
    const [outside, inside] = [repeat(indent, depth), repeat(indent, depth + 1)];
    return `${open}\n${inside}${join(parts, `,\n${inside}`)}\n${outside}${close}`;
  };
  if (Array.isArray(value)) return enclose("[", value.map(inner), "]");
  if (isTuple(value)) return enclose("[", value.items.map(inner), "]");
  if (value instanceof Sequence)
    throw new Refusal(`${typeOf(value)} is not JSON`, "Add | list after it.");
  if (!(value instanceof Dict)) throw unsuited(`${typeOf(value)} is not JSON`, value);
  const members = value
    .pairs()
    .sort(([first], [second]) => compare(first, second))
    .map(([key, item]) => {
      if (isTuple(key)) throw new Refusal("a tuple is not a key of JSON");
      return `${inner(typeof plain(key) === "string" ? key : inner(key))}: ${inner(item)}`;
    });
  return enclose("{", members, "}");
}

function htmlSafe(text: string): string {
  return sized(rewrite(text, /[<>&'\x7f-\uffff]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`));
}
