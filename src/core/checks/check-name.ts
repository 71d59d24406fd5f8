import { asText } from "../json";
import { formatCount } from "../runs/wording";
import { excerpt } from "../text";
import type { Check, LengthTest, LimitTest } from "./check";
import { scriptPath } from "./code";
import { findLeaks, PERSONAL_DATA, SECRETS } from "./leaks";

const LONGEST_VALUE = 60;
const MOST_VALUES = 4;

/** A text with each secret and personal datum replaced by what it is. */
export function masked(
  text: string,
  detectors = [...SECRETS, ...Object.values(PERSONAL_DATA)],
): string {
  let shown = "";
  let from = 0;
  for (const { what, start, end } of findLeaks(text, detectors)) {
    shown += `${text.slice(from, start)}[${what}]`;
    from = end;
  }
  return shown + text.slice(from);
}

/** What a check forbids may itself be a secret, and names go into logs. */
export function quoted(values: string[], { not }: Check): string {
  const shown = values.slice(0, MOST_VALUES).map((value) => {
    const text = not ? masked(value) : value;
    return JSON.stringify(text.length > LONGEST_VALUE ? excerpt(text, LONGEST_VALUE) : text);
  });
  const others = values.length - shown.length;
  return shown.join(", ") + (others > 0 ? ` and ${others} more` : "");
}

export function checkName(check: Check): string {
  const place = check.path === undefined ? "" : ` at ${check.path}`;
  return check.name ?? (check.not ? "not " : "") + testName(check) + place;
}

/** Each name once, in order. */
export function checkNames({ checks = [] }: { checks?: readonly Check[] }): string[] {
  return [...new Set(checks.map(checkName))].sort();
}

function testName(check: Check): string {
  const shown = (text: string): string => excerpt(check.not ? masked(text) : text, LONGEST_VALUE);
  switch (check.type) {
    case "equals":
    case "contains":
    case "startsWith":
    case "containsAny": {
      const any = check.type === "containsAny" && check.values.length > 1 ? " any of" : "";
      const verb = check.type === "equals" ? "equals" : "contains";
      const words = check.type === "startsWith" ? "starts with" : verb + any;
      return `${words} ${quoted(check.values, check)}${check.ignoreCase ? " (any case)" : ""}`;
    }
    case "equalsJson":
      return `equals ${shown(asText(check.value))}`;
    case "equalsColumn":
      return `equals column ${check.column}${check.ignoreCase ? " (any case)" : ""}`;
    case "script":
      return scriptPath(check.code);
    case "latency":
    case "cost":
      return `${check.type} at most ${describeAmount(check.type, check.max)}`;
    case "regex":
      return `matches /${shown(check.pattern)}/${check.flags.replace("u", "")}`;
    case "length":
      return `${rangeOf(check)} ${check.unit}`;
    case "json":
      return check.schema ? "JSON Schema" : "valid JSON";
    case "containsJson":
      return check.schema ? "contains JSON of the schema" : "contains JSON";
    case "custom":
      return `custom:${check.test}`;
    case "noSecrets":
      return "no secrets";
    case "noPersonalData":
      return check.kinds ? `no personal data (${check.kinds.join(", ")})` : "no personal data";
  }
}

function rangeOf({ min, max }: LengthTest): string {
  if (min === undefined) return `at most ${max}`;
  if (max === undefined) return `at least ${min}`;
  return min === max ? `exactly ${min}` : `${min} to ${max}`;
}

/** With every digit that could decide a check. */
export function describeAmount(type: LimitTest["type"], amount: number): string {
  if (type === "latency") return `${formatCount(amount)} ms`;
  return `$${amount.toLocaleString("en-US", { maximumSignificantDigits: 12 })}`;
}
