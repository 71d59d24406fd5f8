import assert from "node:assert/strict";
import { suggestAt } from "../../../src/extension/suites/suggestions";

const criterion = { properties: { name: { examples: ["tone"] }, weight: { type: "number" } } };
const schema = {
  properties: {
    mode: { enum: ["one", "two"] },
    both: { type: "boolean" },
    notes: { type: "string" },
    grade: { anyOf: [{ examples: ["openai:small"] }, { properties: { model: {}, url: {} } }] },
    measures: { items: { anyOf: [{ examples: ["tone", "safety"] }, criterion] } },
  },
};

function suggest(text: string) {
  return suggestAt(text.replace("^", ""), text.indexOf("^"), schema);
}

describe("suite completion", () => {
  const cases: [text: string, offered: string[]][] = [
    ["^", ["mode: ", "both: ", "notes: ", "grade: ", "measures: "]],
    ["mode: one\r\ngr^\r\nboth: true\r\n", ["notes: ", "grade: ", "measures: "]],
    ["both: true\nnotes: x\nmo^d: one\ngrade: x\n", ["mode", "measures"]],
    ["mode: ^\nboth: true", ["one", "two"]],
    ["both: t^", ["true", "false"]],
    ["grade: openai:s^", ["openai:small"]],
    ["grade:\n  model: x\n  ^\nmode: one", ["url: "]],
    ["grade: { model: x, ^ }", ["url: "]],
    ["measures: [tone, ^]", ["safety"]],
    ["measures: [^", ["tone", "safety"]],
    ["measures:\n  - tone\n  - ^", ["name: ", "weight: ", "safety"]],
    ["measures:\n- name: x\n  ^", ["weight: "]],
    ["measures:\n  - name: ^", ["tone"]],
    ["# about ^", []],
    ["notes: |\n  Be fair.\n  ^", []],
    ["unknown:\n  ^", []],
  ];
  for (const [text, offered] of cases) {
    it(JSON.stringify(text), () => {
      assert.deepEqual(
        suggest(text).suggestions.map((suggestion) => suggestion.text),
        offered,
      );
    });
  }

  it("replaces the whole word, a model's provider included", () => {
    const { start, end } = suggest("grade: openai:s^ma # note");
    assert.deepEqual([start, end], [7, 17]);
  });
});
