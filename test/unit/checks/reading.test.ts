import assert from "node:assert/strict";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { textSource } from "../../../src/app/datasets/sources";
import { checkName } from "../../../src/core/checks/check-name";
import { parseWholeSuite } from "../../../src/core/suite/parse-suite";
import { suiteJsonSchema } from "../../../src/core/suite/schema";
import { suggestAt } from "../../../src/extension/suites/suggestions";
import { jsonl } from "../../harness/scratch";
import { readRow, readTable, readText } from "../shapes/read";

const ROW = { input: "q", output: "a" };
const names = ({ content }) => content.checks?.map(checkName);
const statements = ({ content }) => content.rubric?.map(({ text }) => text);

describe("a suite's checks", () => {
  const MISTAKES: [string, number, RegExp][] = [
    ["regex: '(a'", 12, /\[1\].regex is not a valid regular expression: unterminated group\.$/],
    ["contain: a", 14, /\[1\].contain is not a known check. Did you mean contains\?$/],
    ["contains", 5, /\[1\] needs a value/],
    ["contains: []", 15, /must be a text or a list/],
    ["{ contains: a, regex: b }", 27, /is a second check/],
    ["length: { min: 3, max: 2 }", 20, /length.min must not be above the max/],
    ["noPersonalData: [name]", 21, /email, phone, card, iban, ssn/],
    ["jsonSchema: { type: text }", 5, /\[1\] is not a valid JSON Schema: \/type must be/],
    ["jsonSchema: { requird: [a] }", 5, /unknown keyword: "requird"/],
    ["jsonSchema: { pattern: '(' }", 5, /Unterminated group/],
    ["jsonSchema: { $ref: other.json }", 5, /can't resolve reference other.json/],
  ];
  for (const [entry, column, message] of MISTAKES) {
    it(`mark the mistake in "${entry}"`, async () => {
      const { suite, problems } = await parseWholeSuite(`checks:\n  - json\n  - ${entry}\n`);
      assert.equal(suite, undefined);
      assert.deepEqual(
        problems.map((problem) => [problem.line, problem.column]),
        [[3, column]],
      );
      assert.match(problems[0].message, message);
    });
  }

  it("are offered by completion", () => {
    const text = "checks:\n  - ";
    const { suggestions } = suggestAt(text, text.length, suiteJsonSchema());
    const texts = suggestions.map((suggestion) => suggestion.text);
    assert.ok(texts.includes("noSecrets") && texts.includes("contains: "), texts.join());
  });
});

describe("a row's checks and rubric", () => {
  it("are read from lists, single values and cells", async () => {
    const rubric = ["Is kind.", { id: 7, text: "Is short." }];
    const row = await readRow({ ...ROW, rubric, checks: { length: { max: 5 } } });
    assert.deepEqual(row.content.rubric, [{ text: "Is kind." }, { id: "7", text: "Is short." }]);
    assert.deepEqual(names(row), ["at most 5 characters"]);

    const rows = await readTable([
      ["output", "checks", "rubric"],
      ["a", '["json", {"equals": 1.50}]', "['Is kind.', 'Is short.']"],
      ["a", "contains: a: b", "Is kind."],
      ["a", "", ""],
    ]);
    const checks = [["valid JSON", 'equals "1.50"'], ['contains "a: b"'], undefined];
    assert.deepEqual(rows.map(names), checks);
    assert.deepEqual(rows.map(statements), [["Is kind.", "Is short."], ["Is kind."], undefined]);
  });

  it("leave a row usable where the names mean something else", async () => {
    const unrelated = [
      { checks: "passed", rubric: 4 },
      { checks: true, rubric: "Score 1: wrong. Score 5: right." },
      { checks: [{ name: "lint", status: "ok" }], rubric: "v2" },
      { checks: ["length", "tone"], rubric: { clarity: 3 } },
    ];
    const text = jsonl(unrelated.map((fields) => ({ ...ROW, ...fields })));
    const { rows, notices } = await readText("rows.jsonl", text);
    for (const { content, mapping } of rows) {
      assert.deepEqual([content, mapping.unused], [ROW, ["checks", "rubric"]]);
    }
    assert.equal(notices.length, 2);
    assert.match(notices[1], /^"checks" does not hold checks, and is not used. .* rename/);
  });

  it("make a row with a mistake an error at its line", async () => {
    const source = jsonl([
      { input: "1", output: "a", checks: ["json", { regex: "[" }] },
      { input: "2", output: "a", checks: [{ jsonSchema: { type: 1 } }] },
      { input: "3", output: "a", rubric: ["Is kind.", { id: "x" }] },
      { input: "4", output: "a", checks: '["json", {"contains": "a"' },
      ROW,
    ]);
    const { problems } = await inspectDataset(textSource("rows.jsonl", source));
    const told = problems.map(({ line, severity, message }) => `${line} ${severity} ${message}`);
    assert.equal(told.length, 4);
    assert.match(told[0], /^1 error Check 2 of "checks": regex is not a valid regular expression/);
    assert.match(told[1], /^2 error The schema in "checks" is not a valid JSON Schema/);
    assert.match(told[2], /^3 error Statement 2 of "rubric" must be a text/);
    assert.match(told[3], /^4 error Check 1 of "checks" must be valid JSON/);
  });

  it("say when the mode leaves statements unjudged", async () => {
    const source = textSource("rows.jsonl", jsonl([{ ...ROW, rubric: "Is kind." }]));
    const { notices } = await inspectDataset(source, { mode: "pointwise" });
    assert.match(notices.join(), /in 1 row, are not judged. To judge them, set mode: rubric/);
  });
});

describe("promptfoo's assertions", () => {
  const CONFIG = `
prompts: [p.txt]
defaultTest:
  assert: [{ type: not-icontains, value: sorry }]
tests:
  - vars: { question: one }
    providerOutput: a
    assert:
      - { type: is-json, value: { required: [a] }, metric: Shape }
      - { type: llm-rubric, value: Is kind. }
      - { type: not-llm-rubric, value: Jokes. }
      - type: assert-set
        assert: [{ type: not-contains-all, value: [a, b] }, { type: word-count, value: 3 }]
  - vars: { question: two }
    providerOutput: a
    options: { disableDefaultAsserts: true }
    assert:
      - { type: javascript, value: output.length > 1 }
      - { type: contains, value: "{{question}}" }
      - { type: equals, value: "file://a.txt" }
      - { type: equals, value: a, transform: output.trim() }
      - { type: assert-set, threshold: 0.5, assert: [{ type: is-json }] }
      - $ref: "#/assertionTemplates/short"
`;

  it("become checks and statements, with the default ones", async () => {
    const [first, second] = (await readText("promptfooconfig.yaml", CONFIG)).rows;
    assert.deepEqual(names(first), [
      "Shape",
      'not contains "a", "b"',
      "exactly 3 words",
      'not contains "sorry" (any case)',
    ]);
    assert.deepEqual(statements(first), ["Is kind.", "The answer does not meet this: Jokes."]);
    assert.deepEqual(second.content, { input: "two", output: "a" });
  });

  it("are each named at their row if they cannot be run", async () => {
    const { problems } = await inspectDataset(textSource("config.yaml", CONFIG), {
      mode: "pointwise",
    });
    assert.deepEqual(
      problems.map(({ line, message }) => `${line} ${message.split(" is not supported")[0]}`),
      [
        '14 The assertion "javascript"',
        '14 The assertion "contains" with a template',
        '14 The assertion "equals" with a value from a file',
        '14 The assertion "equals" with a transform',
        '14 The assertion "assert-set" with a threshold',
        "14 An assertion that is kept elsewhere, or has no type,",
      ],
    );
  });

  it("say how to run without an input", async () => {
    const source = textSource("tests.csv", "topic,output,__expected\nsea,Wet.,contains: Wet\n");
    const { problems } = await inspectDataset(source);
    assert.match(problems[0].message, /no "input".*put judge: none in the suite/);
    assert.deepEqual((await inspectDataset(source, { unjudged: true })).problems, []);
  });

  it("are read from __expected cells", async () => {
    const rows = await readTable([
      ["question", "__providerOutput", "__expected1", "__expected2"],
      ["q", "a", 'icontains-any: a, "b, c"', "grade: Is kind."],
      ["q", "a", "note: Paris", "not-is-json"],
      ["q", "a", "similar(0.8):Paris", "fn:output.length > 1"],
      ["q", "a", "", "not-regex:("],
    ]);
    assert.deepEqual(names(rows[0]), ['contains any of "a", "b, c" (any case)']);
    assert.deepEqual([rows[0].content.output, statements(rows[0])], ["a", ["Is kind."]]);
    assert.deepEqual(names(rows[1]), ['equals "note: Paris"', "not valid JSON"]);
    assert.equal(names(rows[2]), undefined);
    assert.match(rows[2].warnings.join(), /"similar" is not supported.*"javascript" is not/);
    assert.match(rows[3].message, /regex is not a valid regular expression/);
  });
});
