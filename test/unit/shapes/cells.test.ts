import assert from "node:assert/strict";
import fc from "fast-check";
import { readRow, readTable, user } from "./read";

async function contentOf(column: string, cell: string, fields?) {
  const [row] = await readTable(
    [
      ["note", column],
      ["n", cell],
    ],
    fields,
  );
  return row.content;
}

describe("a list of outputs", () => {
  const outputsOf = async (outputs) => (await readRow({ input: "Q?", outputs })).content.outputs;

  it("takes each record's name and text", async () => {
    const records = [
      { name: "old", text: "No." },
      { name: "new", text: "Yes." },
    ];
    assert.deepEqual(await outputsOf(records), { old: "No.", new: "Yes." });
  });

  it("loses no output to a repeated name", async () => {
    const records = [
      { model: "m", output: "No." },
      { model: "m", output: "Yes." },
    ];
    assert.deepEqual(await outputsOf(records), { "m 1": "No.", "m 2": "Yes." });
  });

  it("keeps other records whole, as answers in JSON", async () => {
    const records = [{ name: "Ada" }, { name: "Bo" }];
    assert.deepEqual(await outputsOf(records), { 1: '{"name":"Ada"}', 2: '{"name":"Bo"}' });
  });
});

describe("lists inside cells", () => {
  for (const [cell, contexts] of [
    ['["x || y","z"]', ["x || y", "z"]],
    [String.raw`['it\'s', "a \"b\"\n", 'caf\xe9 \\n']`, ["it's", 'a "b"\n', "café \\n"]],
    ["['one'\n 'two' 'three']", ["one", "two", "three"]],
    ["array(['one', 'two'], dtype=object)", ["one", "two"]],
    ["[{'n': 9007199254740993, 'ok': True}]", ['{"n":9007199254740993,"ok":true}']],
    ["[]", []],
  ]) {
    it(`reads ${JSON.stringify(cell)}`, async () => {
      assert.deepEqual(await contentOf("contexts", cell), { contexts });
    });
  }

  it("keeps text that only looks like a list", async () => {
    const cells = ["x || y", "a|b", "[1] See the notes", "[draft]", "['a' ... 'z']", "['it''s']"];
    for (const cell of [...cells, "[".repeat(20_000)]) {
      assert.deepEqual(await contentOf("context", cell), { contexts: [cell] });
    }
  });

  it("keeps the cells of other fields exact", async () => {
    for (const cell of ["['a',  'b']", '{"n": 1.10}', "00420", "None"]) {
      assert.deepEqual(await contentOf("input", cell), { input: cell });
      assert.deepEqual(await contentOf("output", cell), { output: cell });
      assert.deepEqual(await contentOf("context", cell, { output: "context" }), { output: cell });
    }
    assert.deepEqual(await contentOf("expected", "[1, 2]"), { reference: "[1, 2]" });
    assert.deepEqual(await contentOf("expected", "[]"), { reference: "[]" });
  });

  it("reads references, mapped columns and messages", async () => {
    assert.deepEqual(await contentOf("ground_truths", "['a', 'b']"), { reference: ["a", "b"] });
    assert.deepEqual(await contentOf("Kinds", "['a']", { tags: "kinds" }), { tags: ["a"] });
    for (const column of ["input", "messages"]) {
      assert.deepEqual(await contentOf(column, JSON.stringify([user("q")])), {
        input: [user("q")],
      });
    }
  });

  it("leaves JSON's strings alone", async () => {
    assert.deepEqual((await readRow({ context: "['a']" })).content, { contexts: ["['a']"] });
  });

  it("splits DeepEval's contexts at bars, but not a Markdown table", async () => {
    const rows = await readTable([
      ["input", "actual_output", "retrieval_context"],
      ["q", "a", "one|two"],
      ["r", "a", "| one | two |"],
    ]);
    assert.deepEqual(
      rows.map(({ content }) => content.contexts),
      [["one", "two"], ["| one | two |"]],
    );
  });

  it("returns any list as it was written, by JSON, Python or numpy", async () => {
    const repr = (text) => `'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;
    const text = fc.string({ unit: fc.constantFrom(..."ab'\"\\n\n[],| é") });
    const property = fc.asyncProperty(fc.array(text), async (contexts) => {
      const items = contexts.map(repr);
      for (const cell of [JSON.stringify(contexts), `[${items}]`, `[${items.join("\n ")}]`]) {
        assert.deepEqual(await contentOf("contexts", cell), { contexts });
      }
    });
    await fc.assert(property, { seed: 4 });
  });
});
