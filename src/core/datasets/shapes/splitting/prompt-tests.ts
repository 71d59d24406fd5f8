import { asText, isObject, type JsonObject } from "../../../json";
import { substitute } from "../../../prompts/substitution";
import { quoteAll } from "../../../text";
import type { GoodRecord, Notify, RawRecord } from "../../formats/record";
import { isList, keyOf, listOf, member } from "../reading/values";
import { partOf, refusal } from "./parts";

/** As in GitHub Models, letter case counts in `equals` alone. */
const CHECKS = new Map<string, (text: string) => JsonObject>([
  ["equals", (text) => ({ equals: text })],
  ["contains", (text) => ({ contains: text, ignoreCase: true })],
  ["startsWith", (text) => ({ startsWith: text, ignoreCase: true })],
  [
    "endsWith",
    (text) => ({ regex: `${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\\s*$`, ignoreCase: true }),
  ],
]);

/** The rows of a `.prompt.yml`: its `testData`, with its string evaluators as their checks. */
export function promptTests(record: GoodRecord, notify: Notify): RawRecord[] {
  const key = keyOf(record.fields, "testData") ?? "testData";
  const tests = record.fields[key];
  if (!isList(tests) || tests.length === 0) {
    const message =
      'This prompt has no rows. List some under "testData", as in - input: Hello, or use it as the prompt of another dataset.';
    return [refusal({ ...record, ...record.rangeOf?.([key]) }, message)];
  }

  const evaluators = listOf(member(record.fields, "evaluators")).filter(isObject);
  const unread = evaluators.filter((evaluator) => stringTests(evaluator).length === 0);
  if (unread.length > 0) {
    const names = quoteAll(unread.map(({ name, uses }) => asText(name ?? uses ?? "unnamed")));
    notify(`Only string evaluators are run. Write ${names} as criteria in a suite.`);
  }

  return tests.flatMap((test, index) => {
    // An item left blank is a stray dash.
    if (test === null) return [];
    const part = partOf(record, [key, index], test);
    return "fields" in part ? withChecks(part, evaluators) : part;
  });
}

function stringTests({ string: tests }: JsonObject): [string, unknown][] {
  return isObject(tests) ? Object.entries(tests).filter(([kind]) => CHECKS.has(kind)) : [];
}

function withChecks(row: GoodRecord, evaluators: JsonObject[]): RawRecord {
  const lacking = new Set<string>();
  function absent(path: string): string {
    lacking.add(path);
    return "";
  }
  const checks = evaluators.flatMap((evaluator) =>
    stringTests(evaluator).map(([kind, value]) => ({
      ...CHECKS.get(kind)?.(substitute(asText(value), row.fields, absent)),
      ...(typeof evaluator.name === "string" && { name: evaluator.name }),
    })),
  );
  if (lacking.size > 0) {
    return refusal(
      row,
      `This row has no ${quoteAll([...lacking])}, which an evaluator uses. Add it.`,
    );
  }
  if (checks.length === 0) return row;
  return { ...row, fields: { ...row.fields, checks: [...listOf(row.fields.checks), ...checks] } };
}
