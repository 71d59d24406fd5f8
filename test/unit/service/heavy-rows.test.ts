import assert from "node:assert/strict";
import { createRequire } from "node:module";
import fc from "fast-check";
import { planOneOff } from "../../../src/app/plan/one-off";
import { measureOverlap } from "../../../src/core/metrics/overlap";
import { requestOverLimit } from "../../../src/core/modes/agent/limits";
import { startModelServer } from "../../harness/model-server";
import { builtFile } from "../../harness/project";
import { startService } from "../../harness/service";

const many = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));
const calls = (count: number, name: string) => many(count, (index) => ({ tool: name + index }));
const ROW = { input: "Why?", output: "So." };

describe("ROUGE-L over several strips", () => {
  /** The textbook's table, cell by cell. */
  function commonLength(first: string[], second: string[]): number {
    let above = many(second.length + 1, () => 0);
    for (const word of first) {
      const row = [0];
      second.forEach((other, at) =>
        row.push(word === other ? above[at] + 1 : Math.max(row[at], above[at + 1])),
      );
      above = row;
    }
    return above[second.length];
  }

  it("equals that of the plain table", () => {
    const words = fc.array(fc.constantFrom(..."wxyz"), {
      minLength: 1,
      maxLength: 130,
      size: "max",
    });
    const agrees = fc.property(words, words, words, (answer, ...references) => {
      const texts = references.map((reference) => reference.join(" "));
      const measured = measureOverlap(answer.join(" "), texts);
      const each = references.map(
        (one) => (2 * commonLength(answer, one)) / (answer.length + one.length),
      );
      assert.equal("metrics" in measured && measured.metrics.rougeL, Math.max(...each));
    });
    fc.assert(agrees, { seed: 1, numRuns: 100 });
  });
});

describe("a row beyond a limit", () => {
  it("is refused by the service, with the limit, before any call", async () => {
    const model = await startModelServer();
    const service = await startService(model);
    const longWords = "b ".repeat(100_001);
    const required = [{ name: "a", required: ["n".repeat(100_001)] }];
    try {
      for (const [mode, row, message] of [
        ["agent", { steps: many(10_001, () => "a") }, /10,001 items in "steps".* 10,000\./],
        [
          "agent",
          { steps: calls(4000, "a"), expected_steps: calls(2501, "b") },
          /10,004,000 pairs.* 10,000,000\./,
        ],
        [
          "agent",
          {
            steps: [{ role: "assistant", tool_calls: calls(4000, "a") }],
            expected_steps: calls(2501, "b"),
          },
          /10,004,000 pairs/,
        ],
        ["agent", { steps: many(100, () => "a"), tools: required }, /names of the arguments/],
        ["reference", { output: longWords, reference: longWords }, /ROUGE-L.* 10,000,000,000\./],
        [
          "pointwise",
          { output: longWords, checks: [{ contains: many(5000, String) }] },
          /characters to check/,
        ],
        ["pointwise", { criteria: many(101, String) }, /criteria has 101 .* 100\./],
        ["rag", { contexts: many(1001, String) }, /1,001 contexts/],
        ["rag", { contexts: ["So."], output: longWords }, /200,002 characters.* 100,000\./],
        [
          "ranking",
          { input: longWords, output: undefined, outputs: many(20, String) },
          /380 requests.* 30,000,000\./,
        ],
      ] as const) {
        const { status, json } = await service.call(`evaluate/${mode}`, {
          body: { ...ROW, ...row },
        });
        assert.deepEqual([status, json.error?.code], [413, "too-large"], String(message));
        assert.match(json.error.message, message);
      }
      const job = await service.submit([{ ...ROW, rubric: many(1001, (n) => `Says ${n}`) }]);
      await service.ended(job);
      assert.match((await service.rows(job))[0].error.message, /1,001 statements.* 1,000\./);
      assert.equal(model.requests.length, 0);
    } finally {
      await service.stop();
      await model.close();
    }
  });
});

describe("a trace that is yet to be read", () => {
  const expected_steps = calls(5001, "b");
  const call = { id: "1", function: { name: "a", arguments: "{}" } };
  const refusal = (steps: unknown[]) => requestOverLimit({ steps, expected_steps })?.message;

  it("is refused for its calls in any spelling, and not for its other steps", () => {
    for (const [made, other] of [
      ["a", "Let me see."],
      [{ Tool_Name: "a" }, { thought: "Hm.", tool: null }],
      [call, { result: "Done." }],
      [
        { role: "assistant", tool_calls: [call] },
        { role: "tool", content: "Done." },
      ],
    ]) {
      const steps = (count: number) => many(count, () => [made, other]).flat();
      assert.equal(refusal(steps(1999)), undefined);
      assert.match(refusal(steps(2000)), /10,002,000 pairs/);
    }
  });
});

describe("a single row", () => {
  it("is kept from its first reading, however long it is", async () => {
    const row = { ...ROW, output: "So. ".repeat(1_000_001) };
    const { held } = await planOneOff({ row, overrides: { judge: "offline" } });
    assert.equal(held?.length, 1, "The plan has read the row again.");
  });
});

describe("the thread for heavy rows", () => {
  const load = createRequire(__filename);
  let threads = 0;
  let onThread: (() => void) | undefined;
  const count = () => (threads++, onThread?.());
  beforeEach(() => {
    [threads, onThread] = [0, undefined];
    process.on("worker", count);
  });
  afterEach(() => process.off("worker", count));

  // Only the built library has the thread's bundle beside it.
  const built = (row: object, options = {}) =>
    load(builtFile("dist/library.cjs", "build")).evaluate(row, { judge: "offline", ...options });
  const unbuilt = (row: object) => load("../../../src/index").evaluate(row, { judge: "offline" });
  const text = many(6000, (n) => `Word ${n % 97}.`).join(" ");

  it("is not started for an ordinary row", async () => {
    const row = { ...ROW, reference: "So.", steps: calls(20, "a"), checks: [{ contains: "So" }] };
    assert.equal((await built(row)).status, "scored");
    assert.equal(threads, 0);
  });

  for (const [name, row] of Object.entries({
    "a trace that fails": { ...ROW, steps: calls(300, "a"), expected_steps: calls(300, "b") },
    "a trace that passes": { ...ROW, steps: calls(300, "a"), expected_steps: calls(300, "a") },
    metrics: { ...ROW, output: text, reference: text.slice(999) },
    checks: { ...ROW, output: text, checks: [{ contains: "Word 5" }, { containsJson: true }] },
    quotes: { ...ROW, output: text, contexts: ["Word 5."] },
  })) {
    it(`gives the main thread's result for ${name}`, async () => {
      const expected = await unbuilt(row);
      assert.deepEqual([expected.status, threads], ["scored", 0]);
      assert.deepEqual(await built(row), expected);
      assert.equal(threads, 1);
    });
  }

  it("ends with a cancel", async () => {
    const stop = new AbortController();
    const exit = new Promise((resolve) =>
      process.once("worker", (one) => one.once("exit", resolve)),
    );
    onThread = () => stop.abort();
    const row = { ...ROW, steps: calls(3000, "a"), expected_steps: calls(3000, "b") };
    await assert.rejects(built(row, { signal: stop.signal }), { name: "AbortError" });
    await exit;
  });
});
