import assert from "node:assert/strict";
import { jsonl } from "../../harness/scratch";
import { assistant, readJson, readText, user } from "./read";

const contents = ({ rows }) => rows.map(({ content }) => content);
const said = (text) => ({ parts: [{ text }] });
const use = { name: "dim", args: { level: 2 } };

const TURNS = [
  { input: "one", reference: "1", expected_steps: [{ tool: "dim", arguments: '{"level":2}' }] },
  { input: [user("one"), assistant("1"), user("two")], reference: "2", expected_steps: [] },
];
const LEGACY = [
  { query: "one", reference: "1", expected_tool_use: [{ tool_name: "dim", tool_input: use.args }] },
  { query: "two", reference: "2", expected_tool_use: [] },
];

describe("Google ADK", () => {
  const conversation = [
    {
      user_content: said("one"),
      final_response: said("1"),
      intermediate_data: { tool_uses: [use] },
    },
    { user_content: said("two"), final_response: said("2"), intermediate_data: { tool_uses: [] } },
  ];
  const evalSet = { eval_set_id: "s", eval_cases: [{ eval_id: "lamp", conversation }] };
  const rewritten = (from, to) => JSON.parse(JSON.stringify(evalSet).replace(from, to));

  for (const [kind, name, file] of [
    ["an eval set", "a.evalset.json", evalSet],
    ["camel case", "a.test.json", rewritten(/_(\w)/g, (_, letter) => letter.toUpperCase())],
    ["a legacy eval set", "a.evalset.json", [{ name: "lamp", data: LEGACY }]],
    ["a legacy test file", "a.test.json", LEGACY],
  ]) {
    it(`gives a row for each turn of ${kind}, at its own lines`, async () => {
      const read = await readJson(file, name);
      assert.deepEqual(contents(read), TURNS);
      const lines = JSON.stringify(file, null, 2).split("\n");
      const texts = read.rows.map(({ line, endLine }) => lines.slice(line - 1, endLine).join(""));
      assert.deepEqual(
        texts.map((text) => text.match(/"one"|"two"/g)),
        [['"one"'], ['"two"']],
      );
    });
  }

  it("finds the calls among events", async () => {
    const events = [{ content: { parts: [{ function_call: use }, { text: "Done." }] } }];
    const turn = { ...conversation[0], intermediate_data: { invocation_events: events } };
    const read = await readJson({ eval_cases: [{ conversation: [turn] }] });
    assert.deepEqual(contents(read), [TURNS[0]]);
  });

  it("keeps ids when an earlier reference changes", async () => {
    const ids = async (file) => (await readJson(file, "a.test.json")).rows.map(({ id }) => id);
    assert.deepEqual(await ids(rewritten('"1"', '"uno"')), ["lamp/1", "lamp/2"]);
    assert.deepEqual(await ids([{ ...LEGACY[0], reference: "uno" }, LEGACY[1]]), await ids(LEGACY));
  });
});

describe("an object that wraps the rows", () => {
  const rows = [
    { input: "q", output: "a" },
    { input: "r", output: "b" },
  ];

  for (const key of ["data", "rows", "examples", "goldens", "qa_pairs"]) {
    it(`finds them under ${key}, and says so`, async () => {
      const read = await readJson({ model: "m", [key]: rows });
      assert.deepEqual(contents(read), rows);
      assert.deepEqual(
        read.rows.map(({ line, endLine }) => [line, endLine]),
        [
          [4, 7],
          [8, 11],
        ],
      );
      assert.deepEqual(read.notices, [`The rows were read from the list "${key}".`]);
    });
  }

  it("leaves a row's own examples inside it", async () => {
    const row = { input: "outer", examples: rows };
    assert.deepEqual(contents(await readJson({ ...row, output: "" })), [
      { input: "outer", output: "" },
    ]);
    assert.equal((await readText("rows.jsonl", jsonl([row, row]))).rows.length, 2);
  });

  it("does not choose between two lists", async () => {
    const read = await readJson({ train: rows, test: rows });
    assert.match(read.rows[0].message, /"train", "test"/);
  });

  it("reads a promptfoo config's tests, with its default variables", async () => {
    const config = [
      "prompts: ['Answer {{question}}']",
      "defaultTest: { vars: { context: c } }",
      "tests:",
      "  - vars: { question: q }",
      "  - file://more.csv",
    ];
    const [test, link] = (await readText("promptfooconfig.yaml", config.join("\n"))).rows;
    assert.deepEqual([test.line, test.content], [4, { input: "q", contexts: ["c"] }]);
    assert.equal(link.line, 5);
    assert.match(link.message, /another file/);
  });

  it("reads columns as Ragas and pandas write them", async () => {
    for (const file of [
      { question: ["q", "r"], answer: ["a", "b"] },
      { question: { 0: "q", 1: "r" }, answer: { 0: "a", 1: "b" } },
    ]) {
      assert.deepEqual(contents(await readJson(file)), rows);
    }
  });
});
