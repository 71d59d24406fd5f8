import assert from "node:assert/strict";
import { suggestAt } from "../../../src/extension/suites/suggestions";

const criterion = { properties: { name: { examples: ["tone"] }, weight: { type: "number" } } };
const schema = {
  properties: {
    mode: { enum: ["one", "two"] },
    both: { type: "boolean" },
    notes: { type: "string" },
    judge: { anyOf: [{ examples: ["openai:small"] }, { properties: { model: {}, url: {} } }] },
    criteria: { items: { anyOf: [{ examples: ["tone", "safety"] }, criterion] } },
  },
};

function suggest(text: string) {
  return suggestAt(text.replace("^", ""), text.indexOf("^"), schema);
}

describe("suite completion", () => {
  const cases: [text: string, offered: string[]][] = [
    ["^", ["mode: ", "both: ", "notes: ", "judge: ", "criteria: "]],
    ["mode: one\r\nju^\r\nboth: true\r\n", ["notes: ", "judge: ", "criteria: "]],
    ["both: true\nnotes: x\nmo^d: one\njudge: x\n", ["mode", "criteria"]],
    ["mode: ^\nboth: true", ["one", "two"]],
    ["both: t^", ["true", "false"]],
    ["judge: openai:s^", ["openai:small"]],
    ["judge:\n  model: x\n  ^\nmode: one", ["url: "]],
    ["judge: { model: x, ^ }", ["url: "]],
    ["criteria: [tone, ^]", ["safety"]],
    ["criteria: [^", ["tone", "safety"]],
    ["criteria:\n  - tone\n  - ^", ["name: ", "weight: ", "safety"]],
    ["criteria:\n- name: x\n  ^", ["weight: "]],
    ["criteria:\n  - name: ^", ["tone"]],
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
    const { start, end } = suggest("judge: openai:s^ma # note");
    assert.deepEqual([start, end], [7, 17]);
  });
});
