import { isObject } from "../../json";
import type { FieldName } from "../mapping";
import { assertionClaims } from "./assertions/claims";
import { readTurns } from "./reading/messages";
import { isList, listOf, member } from "./reading/values";
import type { Claims, Found, RowView, Shape } from "./shape";

const SINGLE_TEXTS = new Set<FieldName>(["input", "output", "output_a", "output_b"]);

/** `assert` and `__expected` hold checks and rubric statements, not right answers. */
export const promptfoo: Shape = {
  name: "promptfoo tests",
  signs: [
    "vars",
    "assert",
    "__expected",
    "__expected1",
    "__expected2",
    "__providerOutput",
    "__metadata:tags[]",
    "__metadata:tags",
    "__metadata:category",
  ],
  read,
  problemWith,
};

function read(row: RowView): Claims | undefined {
  const tags = readTest(row) ?? readTable(row);
  const assertions = assertionClaims(row);
  if (!tags && !assertions && !row.find("__providerOutput")) return undefined;
  const output = row.free("provider_output", "__providerOutput");
  return { ...tags, ...assertions, output: output && row.settle(output) };
}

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
  const metadata = row.find("metadata");
  const tags = ["tags", "category"]
    .map((name) => ({ path: `${metadata?.path}.${name}`, value: member(metadata?.value, name) }))
    .find(({ value }) => value !== undefined);
  return { tags };
}

function readTable(row: RowView): Claims | undefined {
  const list = row.free("__metadata:tags[]");
  if (list && typeof list.value === "string") {
    const tags = tagsIn(list.value);
    return { tags: row.settle(list, tags.length > 0 ? tags : "") };
  }
  const tag = row.free("__metadata:tags", "__metadata:category");
  return tag && !row.find("tags") ? { tags: row.settle(tag) } : undefined;
}

export function tagsIn(cell: string): string[] {
  return cell
    .split(/(?<!\\),/)
    .map((tag) => tag.replaceAll("\\,", ",").trim())
    .filter((tag) => tag !== "");
}
