import { isObject } from "../../json";
import type { FieldName } from "../mapping";
import { readTurns } from "./reading/messages";
import { isList, listOf, member } from "./reading/values";
import type { Claims, Found, RowView, Shape } from "./shape";

const SINGLE_TEXTS = new Set<FieldName>(["input", "output", "output_a", "output_b"]);

/** `assert` and `__expected` hold checks, not right answers, so they are left as they are. */
export const promptfoo: Shape = {
  name: "promptfoo tests",
  signs: [
    "vars",
    "__expected",
    "__expected1",
    "__metadata:tags[]",
    "__metadata:tags",
    "__metadata:category",
  ],
  read: (row) => readTest(row) ?? readTable(row),
  problemWith,
};

/** promptfoo loads a variable's file, and makes a test of each item in a variable's list. */
function problemWith(field: FieldName, { path, value }: Found): string | undefined {
  if (listOf(value).some((item) => typeof item === "string" && item.startsWith("file://"))) {
    return `"${path}" points to a file, which is not read. Put the file's text in its place.`;
  }
  if (SINGLE_TEXTS.has(field) && /^vars\./i.test(path) && isList(value) && !readTurns(value)) {
    return `"${path}" is a list, but a row has one ${field}. Write a test for each item.`;
  }
  return undefined;
}

function readTest(row: RowView): Claims | undefined {
  const vars = row.find("vars");
  if (!vars || !isObject(vars.value)) return undefined;
  row.lift(vars.path, vars.value);
  const output = row.free("provider_output");
  const metadata = row.find("metadata");
  const tags = ["tags", "category"]
    .map((name) => ({ path: `${metadata?.path}.${name}`, value: member(metadata?.value, name) }))
    .find(({ value }) => value !== undefined);
  return { output: output && row.settle(output), tags };
}

function readTable(row: RowView): Claims | undefined {
  const list = row.free("__metadata:tags[]");
  if (list && typeof list.value === "string") {
    const tags = list.value
      .split(/(?<!\\),/)
      .map((tag) => tag.replaceAll("\\,", ",").trim())
      .filter((tag) => tag !== "");
    return { tags: row.settle(list, tags.length > 0 ? tags : "") };
  }
  const tag = row.free("__metadata:tags", "__metadata:category");
  if (tag && !row.find("tags")) return { tags: row.settle(tag) };
  return row.find("__expected", "__expected1") && {};
}
