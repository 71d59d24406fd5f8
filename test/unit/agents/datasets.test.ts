import assert from "node:assert/strict";
import { useProjects } from "../targets/support";

const call = (name: string) => ({
  id: name,
  type: "function",
  function: { name, arguments: "{}" },
});
const asked = { role: "user", content: "Dim the lamp and lock the door." };
const done = { role: "assistant", content: "Done." };
const together = [asked, { role: "assistant", tool_calls: [call("lock"), call("dim")] }, done];

describe("tools and calls in a dataset", () => {
  const bench = useProjects();

  async function run(...rows: object[]) {
    const { view, records } = await bench.project({}, {}, rows).run();
    const [{ content, checks = [], hash }] = records.sort((one, other) => one.index - other.index);
    const failed = checks.flatMap(({ name, pass }) => (pass ? [] : name));
    const { settings, notices } = view.header;
    return { mode: settings.mode, notices, content, failed, hash };
  }

  it("matches the calls of one message in any order, and those of two in theirs", async () => {
    const expected_tools = ["dim", "lock"];
    const parallel = await run({ messages: together, expected_tools });
    assert.deepEqual(parallel.failed, []);
    const apart = ["lock", "dim"].map((name) => ({ role: "assistant", tool_calls: [call(name)] }));
    const serial = await run({ messages: [asked, ...apart, done], expected_tools });
    assert.deepEqual(serial.failed, ["trajectory"]);
    // Stored hashes know nothing of messages.
    assert.equal(parallel.hash, serial.hash);
  });

  it("fails an answer that skipped an expected call, even where most rows expect none", async () => {
    const rows = [["lock"], [], []].map((expected_tools, n) => ({
      input: `Task ${n}`,
      output: "Done.",
      expected_tools,
    }));
    const { mode, failed } = await run(...rows);
    assert.deepEqual([mode, failed], ["agent", ["expected tools used", "trajectory"]]);
    assert.equal((await run(rows[1])).mode, "pointwise");

    const plain = ["a", "b"].map((input) => ({ input, output: "Done." }));
    assert.match(
      (await run(rows[0], ...plain)).notices.join(),
      /expected in 1 row are not checked/,
    );
  });

  it("reads functions as tools, unless they are something else", async () => {
    const functions = [{ name: "dim", parameters: { type: "object" } }];
    assert.deepEqual((await run({ messages: together, functions })).failed, ["known tools"]);
    const code = { input: "Review.", output: "Fine.", functions: [{ name: "f", body: "pass" }] };
    assert.equal((await run(code)).content.tools, undefined);
  });

  it("reads the items of a response as steps and an answer", async () => {
    const names = ["lock", "dim"];
    const output = [
      { type: "reasoning", summary: [] },
      ...names.map((name) => ({ type: "function_call", call_id: name, name, arguments: "{}" })),
      ...names.map((name) => ({ type: "function_call_output", call_id: name, output: "ok" })),
      { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] },
    ];
    const row = { input: asked.content, output, expected_tools: ["dim", "lock"] };
    const { mode, content, failed } = await run(row);
    assert.deepEqual([mode, content.output, failed], ["agent", "Done.", []]);
    assert.deepEqual(content.steps, [
      { tool: "lock", arguments: "{}", result: "ok" },
      { tool: "dim", arguments: "{}", result: "ok", withPrevious: true },
    ]);
  });
});
