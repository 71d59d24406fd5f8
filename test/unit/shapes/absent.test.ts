import assert from "node:assert/strict";
import { assistant, readJson, readRow, user } from "./read";

describe("a null field", () => {
  it("keeps a lesser name from standing in", async () => {
    const { content } = await readRow({ question: "q", answer: "gold", output: null });
    assert.deepEqual(content, { input: "q" });
    const golden = await readRow({ input: "q", retrieval_context: null, context: ["ideal"] });
    assert.deepEqual(golden.content, { input: "q" });
    const test = await readRow({ vars: { question: "q", answer: "gold" }, providerOutput: null });
    assert.deepEqual(test.content, { input: "q" });
  });

  it("is as ambiguous as one with a value", async () => {
    const { ambiguity } = await readRow({ question: "q", answer: "gold", prediction: null });
    assert.deepEqual(ambiguity, { field: "output", candidates: ["answer", "prediction"] });
  });

  it("does not hide an instruction or a transcript", async () => {
    assert.equal((await readRow({ instruction: "Do.", input: null })).content.input, "Do.");
    const { content } = await readRow({ prompt: null, messages: [user("q"), assistant("a")] });
    assert.deepEqual(content, { input: [user("q")], output: "a" });
  });
});

describe("an optional field that the suite maps", () => {
  for (const field of ["reference", "contexts", "tags", "label", "id", "model"]) {
    it(`is absent from a row that lacks the ${field}`, async () => {
      const row = { input: "q", output: "a", meta: {}, [field]: "other" };
      const { content, mapping } = await readRow(row, { [field]: "meta.gold" });
      assert.deepEqual(content, { input: "q", output: "a" });
      assert.deepEqual(mapping.fields, { input: "input", output: "output" });
    });
  }

  it("does not free its name for another field", async () => {
    const { content } = await readRow({ input: "q", answer: {} }, { reference: "answer.text" });
    assert.deepEqual(content, { input: "q" });
  });
});

describe("an `answer` beside another output", () => {
  const row = { question: "q", answer: "4", output: "5" };

  it("is suggested as the reference, once, unless there is one", async () => {
    const { notices } = await readJson([row, row]);
    assert.equal(notices.length, 1);
    assert.match(notices[0], /fields: \{ reference: answer \}/);
    assert.deepEqual((await readJson([{ ...row, gold: "4" }])).notices, []);
    assert.deepEqual((await readJson([row], "a.json", { reference: "answer" })).notices, []);
  });

  it("is never suggested as the output", async () => {
    const { message } = await readRow({ answer: "4", prediction: "5" });
    assert.match(message, /\{ output: "prediction" \}.*\{ reference: answer \}/);
  });
});
