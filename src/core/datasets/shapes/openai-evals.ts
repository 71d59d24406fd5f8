import { isObject } from "../../json";
import { meaningOf } from "./reading/names";
import { follow } from "./reading/values";
import type { Claims, RowView, Shape } from "./shape";

export const openAiEvals: Shape = {
  name: "OpenAI evals",
  signs: ["ideal", "item"],
  read: (row) => readItem(row) ?? (row.free("ideal") && row.free("input") ? {} : undefined),
};

/** The Evals API has a row's fields in `item`, and the model's answer in `sample`. */
function readItem(row: RowView): Claims | undefined {
  const item = row.find("item");
  if (!item || !isObject(item.value)) return undefined;
  const sample = row.find("sample");
  const answer = follow(sample?.value, "output_text");
  const asks = Object.keys(item.value).some((name) => meaningOf(name)?.field === "input");
  if (!asks && !answer) return undefined;
  row.lift(item.path, item.value);
  if (!sample || !answer) return {};
  row.take(sample.path);
  return { output: row.settle({ path: `${sample.path}.${answer.root}`, value: answer.value }) };
}
