import assert from "node:assert/strict";
import fc from "fast-check";
import { assistant, readJson, readRow, readTable, system, user } from "./read";

describe("field names", () => {
  for (const [field, names] of Object.entries({
    input: ["Question", "PROMPT", "query", "User Input", "taskDescription", "instruction"],
    output: ["Answer", "response", "completion", "Actual-Output", "prediction"],
    reference: ["expected", "ideal", "Ground Truth", "gold", "gold_answer", "expectedOutput"],
    output_a: ["output_1", "Response A", "response1", "answer_a"],
    output_b: ["Output 2", "response_b", "response2"],
  })) {
    it(`knows the names of the ${field}`, async () => {
      for (const name of names) {
        const { content, mapping } = await readRow({ [name]: "x", note: "n" });
        assert.deepEqual(content, { [field]: "x" });
        assert.deepEqual(mapping, { fields: { [field]: name }, unused: ["note"] });
      }
    });
  }

  it("prefers the standard name, and lists the other as unused", async () => {
    const row = await readRow({ Output: "a", answer: "b", tags: ["t"], category: "c" });
    assert.deepEqual(row.content, { output: "a", tags: ["t"] });
    assert.deepEqual(row.mapping.unused, ["answer", "category"]);
  });

  it("names both candidates and the cure, which works", async () => {
    const row = { question: "q", answer: "a", response: "b" };
    const { ambiguity, message } = await readRow(row);
    assert.deepEqual(ambiguity, { field: "output", candidates: ["answer", "response"] });
    assert.match(message, /"answer" or "response".*fields: \{ output:/);
    assert.deepEqual((await readRow(row, { output: "response" })).content, {
      input: "q",
      output: "b",
    });
    assert.deepEqual((await readRow(row, { reference: "answer" })).content, {
      input: "q",
      output: "b",
      reference: "a",
    });
  });

  it("does not choose between a transcript's answer and another", async () => {
    const row = { messages: [user("q"), assistant("a")], response: "b" };
    assert.deepEqual((await readRow(row)).ambiguity.candidates, ["messages", "response"]);
    for (const [path, output] of [
      ["messages", "a"],
      ["messages[-1].content", "a"],
      ["response", "b"],
    ]) {
      const { content } = await readRow(row, { output: path });
      assert.deepEqual(content, { input: [user("q")], output });
    }
  });

  it("follows the suite's paths, over the standard names too", async () => {
    const row = { "a.b": "q", output: "old", reply: { choices: [{ text: "new" }] } };
    const fields = { input: "a.b", output: "reply.choices[0].text" };
    const { content, mapping } = await readRow(row, fields);
    assert.deepEqual(content, { input: "q", output: "new" });
    assert.deepEqual(mapping, { fields, unused: ["output"] });
    const [inCell] = await readTable([["Reply"], ['{"all":["x"]}']], { output: "reply.all.0" });
    assert.equal(inCell.content.output, "x");
  });

  it("reports a mapped path that a row lacks", async () => {
    for (const path of ["reply.text", "reply.constructor", "list[1]"]) {
      const row = await readRow({ output: "a", reply: {}, list: [0] }, { output: path });
      assert.ok(row.message.includes(`no "${path}"`), row.message);
    }
  });

  it("gives the judge a system prompt and earlier turns", async () => {
    const row = await readRow({ system: "Be brief.", history: [["u", "a"]], question: "q" });
    assert.deepEqual(row.content.input, [
      system("Be brief."),
      user("u"),
      assistant("a"),
      user("q"),
    ]);
    assert.deepEqual(row.mapping, { fields: { input: "system + history + question" }, unused: [] });
  });

  it("maps a table's rows alike, whichever cells are blank", async () => {
    const [full, blank] = await readTable([
      ["id", "system", "question", "output", "answer", "expected", "label", "tags"],
      ["007", "s", "q", "o", "a", "e", "pass", "t"],
      ["", "", "q", "", "a", " ", "", ""],
    ]);
    assert.deepEqual(blank.mapping, full.mapping);
    assert.deepEqual(blank.content, { input: "q", output: "" });
    assert.equal(full.id, "007");
    assert.match(blank.id, /^[\w-]{12}$/);
  });

  it("knows a row without an input by its other fields", async () => {
    const idOf = async (vars) => (await readRow({ vars })).id;
    assert.equal(await idOf({ city: "Oslo", answer: "a" }), await idOf({ city: "Oslo" }));
    assert.notEqual(await idOf({ city: "Oslo" }), await idOf({ city: "Rome" }));
  });

  it("gives entries for any arrangement of known names", async () => {
    const names = `input output messages role content parts text type tool_calls vars turns chosen
      rejected conversation eval_cases user_content data history system steps outputs __proto__`;
    const { object } = fc.letrec((tie) => ({
      object: fc.dictionary(fc.constantFrom(...names.split(/\s+/)), tie("value"), { maxKeys: 4 }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, 0, true, "", "user", "assistant", "tool_use", "[", "['a']"),
        fc.array(tie("value"), { maxLength: 3 }),
        tie("object"),
      ),
    }));
    const property = fc.asyncProperty(object, async (row) => {
      const { rows } = await readJson([row, { input: "q", output: "a" }]);
      assert.deepEqual(rows.at(-1).content, { input: "q", output: "a" });
    });
    await fc.assert(property, { seed: 3, numRuns: 500 });
  });
});
