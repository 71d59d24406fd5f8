import assert from "node:assert/strict";
import { checkName } from "../../../src/core/checks/check-name";
import { readRow, readTable } from "../shapes/read";

async function cell(column: string, text: string, more: Record<string, string> = {}) {
  const cells = { input: "q", output: "a", [column]: text, ...more };
  const [row] = await readTable([Object.keys(cells), Object.values(cells)]);
  return row;
}

describe("checks in a table's cell", () => {
  const CELLS: [string, ...string[]][] = [
    ["notContains: [As an AI, I cannot]", 'not contains any of "As an AI", "I cannot"'],
    ['containsAny: ["a, b","c"]', 'contains any of "a, b", "c"'],
    ["contains: ['it''s']", 'contains "it\'s"'],
    ["contains: [1]", 'contains "[1]"'],
    ["contains: Yes, #7", 'contains "Yes, #7"'],
    ["contains: 'a' or 'b'", "contains \"'a' or 'b'\""],
    ["equals: '007'", 'equals "007"'],
    ['equals: {"a": 1}', 'equals {"a":1}'],
    [String.raw`regex: 'order #\d+'`, String.raw`matches /order #\d+/`],
    [String.raw`regex: "\d+"`, String.raw`matches /\d+/`],
    ["regex: [a,b]", "matches /[a,b]/"],
    ["length: { max: 120, unit: words }", "at most 120 words"],
    ['length: {"min": 2}', "at least 2 characters"],
    ["noPersonalData: [email]", "no personal data (email)"],
    ["contains: возврат\r\nnotContains: TODO\n", 'contains "возврат"', 'not contains "TODO"'],
    ["- json\n- noSecrets", "valid JSON", "no secrets"],
    ["equals: Dear Ann,\nThank you.", String.raw`equals "Dear Ann,\nThank you."`],
    ['[\n"json",\n{"contains": "a"}\n]', "valid JSON", 'contains "a"'],
  ];
  for (const [text, ...names] of CELLS) {
    it(`reads ${JSON.stringify(text)}`, async () => {
      assert.deepEqual((await cell("checks", text)).content.checks.map(checkName), names);
    });
  }

  it("names the line that is mistaken", async () => {
    const { message } = await cell("checks", "json\ncontians: a");
    assert.match(message, /^Check 2 of "checks".*Did you mean contains/);
  });

  it("keeps every line beside an __expected cell", async () => {
    const { content } = await cell("checks", "json\nnoSecrets", { __expected: "a" });
    assert.deepEqual(content.checks.map(checkName), ['equals "a"', "valid JSON", "no secrets"]);
  });
});

describe("other cells that hold lists", () => {
  it("makes a statement of each bullet, and one of wrapped text", async () => {
    const bullets = await cell("rubric", "- Is polite\n- Names the price");
    assert.deepEqual(bullets.content.rubric, [{ text: "Is polite" }, { text: "Names the price" }]);
    const wrapped = "Names one of:\n- the price\n- the date";
    assert.deepEqual((await cell("rubric", wrapped)).content.rubric, [{ text: wrapped }]);
  });

  it("reads names as calls, and prose as a message", async () => {
    const names = await cell("expected_steps", "find_order, refund");
    assert.deepEqual(names.content.expected_steps, [{ tool: "find_order" }, { tool: "refund" }]);
    const prose = "[1] I looked, and found it";
    assert.deepEqual((await cell("steps", prose)).content.steps, [{ text: prose }]);
  });

  it("makes an error of a trace that was cut short", async () => {
    const row = await cell("steps", '[{"tool":"refund"},{"tool":"ma');
    assert.equal(row.kind, "broken");
    assert.match(row.message, /^"steps" starts as JSON, but is not valid/);
  });

  it("reads them from JSON text in any format", async () => {
    const { content } = await readRow({ steps: '[{"tool":"t"}]', outputs: '{"x":"1","y":"2"}' });
    assert.deepEqual(content, { steps: [{ tool: "t" }], outputs: { x: "1", y: "2" } });
  });
});
