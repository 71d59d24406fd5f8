import assert from "node:assert/strict";
import { assistant, readJson, readRow, readTable, user } from "./read";

describe("what other tools export", () => {
  it("unwraps an output of the model's messages, and no other structure", async () => {
    for (const [output, text] of [
      [assistant("a"), "a"],
      [[assistant("a")], "a"],
      [[{ role: "tool", content: "t" }, assistant("a")], "tool: t\n\nassistant: a"],
      [user("u"), '{"role":"user","content":"u"}'],
      [{ role: "chef" }, '{"role":"chef"}'],
    ]) {
      assert.equal((await readRow({ input: "q", output })).content.output, text);
    }
  });

  it("refuses promptfoo's files and lists where a field needs text", async () => {
    const messageOf = async (vars, fields?) => (await readRow({ vars }, fields)).message;
    assert.match(await messageOf({ question: "file://q.txt" }), /"vars.question" points to a file/);
    assert.match(await messageOf({ context: ["file://c.txt"] }), /"vars.context" points to a file/);
    assert.match(await messageOf({ question: ["q", "r"] }), /"vars.question" is a list/);
    assert.match(await messageOf({ q: ["q", "r"] }, { input: "vars.q" }), /"vars.q" is a list/);
    const { content } = await readRow({ vars: { question: "q", context: ["c"], x: "file://x" } });
    assert.deepEqual(content, { input: "q", contexts: ["c"] });
  });

  it("splits a cell of tags, but not a category", async () => {
    const tagsOf = async (column) =>
      (
        await readTable([
          ["input", column],
          ["q", "a, b;c"],
        ])
      )[0].content.tags;
    assert.deepEqual(await tagsOf("Tags"), ["a", "b", "c"]);
    assert.deepEqual(await tagsOf("category"), ["a, b;c"]);
  });

  it("reads pandas tables by index and split", async () => {
    const columns = ["question", "answer"];
    for (const file of [
      { 0: { question: "q", answer: "a" }, 1: { question: "r", answer: null } },
      {
        columns,
        index: [0, 1],
        data: [
          ["q", "a"],
          ["r", null],
        ],
      },
    ]) {
      const { rows } = await readJson(file);
      assert.deepEqual(
        rows.map(({ content }) => content),
        [{ input: "q", output: "a" }, { input: "r" }],
      );
      assert.ok(rows[0].endLine < rows[1].line);
    }
    const { rows } = await readJson({ columns, data: [["q"]] });
    assert.match(rows[0].message, /each of the 2 columns/);
  });

  it("reads OpenAI's items and samples", async () => {
    const row = { item: { question: "q", ground_truth: "g" }, sample: { output_text: "a" } };
    assert.deepEqual((await readRow(row)).content, { input: "q", output: "a", reference: "g" });
    const product = await readRow({ input: "q", item: { category: "shoes" } });
    assert.deepEqual(product.content, { input: "q" });
  });

  it("reads OpenAI's preference pairs", async () => {
    const { content } = await readRow({
      input: { messages: [user("q")] },
      preferred_output: [assistant("good")],
      non_preferred_output: [assistant("bad")],
    });
    assert.deepEqual(content, {
      input: [user("q")],
      output_a: "bad",
      output_b: "good",
      label: "b",
    });
  });
});
