import type { RowContent } from "../datasets/row";
import type { JsonObject } from "../json";
import type { Check } from "./check";
import { scriptPath } from "./code";

/** A row's content with its checks as a dataset writes them, so that it can be read again. */
export function withWrittenChecks(content: RowContent): JsonObject {
  return content.checks ? { ...content, checks: content.checks.map(writeCheck) } : { ...content };
}

/** The reverse of `readCheck`. */
function writeCheck(check: Check): JsonObject {
  const entry = writeTest(check);
  if ("ignoreCase" in check && check.ignoreCase) entry.ignoreCase = true;
  if (check.path !== undefined) entry.path = check.path;
  if (check.template) entry.template = true;
  if (check.not) entry.not = true;
  if (check.name !== undefined) entry.name = check.name;
  return entry;
}

function writeTest(check: Check): JsonObject {
  switch (check.type) {
    case "equals":
    case "startsWith":
    case "contains":
    case "containsAny":
      return { [check.type]: check.values.length === 1 ? check.values[0] : check.values };
    case "equalsJson":
      return { equals: check.value };
    case "equalsColumn":
      return { equalsColumn: check.column };
    case "script":
      return { script: scriptPath(check.code), threshold: check.threshold };
    case "latency":
      return { maxLatencyMs: check.max };
    case "cost":
      return { maxCost: check.max };
    case "regex": {
      // Unicode mode follows from the pattern.
      const flags = check.flags.replace("u", "");
      return { regex: (flags && `(?${flags})`) + check.pattern };
    }
    case "length":
      return { length: { min: check.min, max: check.max, unit: check.unit } };
    case "json":
      return check.schema ? { jsonSchema: check.schema } : { json: true };
    case "containsJson":
      return { containsJson: check.schema ?? true };
    case "custom":
      return { custom: check.test };
    case "noSecrets":
      return { noSecrets: true };
    case "noPersonalData":
      return { noPersonalData: check.kinds ?? true };
  }
}
