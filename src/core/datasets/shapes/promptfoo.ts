import { isObject } from "../../json";
import { member } from "./reading/values";
import type { Claims, RowView, Shape } from "./shape";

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
};

function readTest(row: RowView): Claims | undefined {
  const vars = row.find("vars");
  if (!vars || !isObject(vars.value)) return undefined;
  row.take(vars.path);
  for (const [name, value] of Object.entries(vars.value)) {
    row.lifted.push({ name, path: `${vars.path}.${name}`, value });
  }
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
