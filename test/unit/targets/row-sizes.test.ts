import assert from "node:assert/strict";
import { join } from "node:path";
import { inspectDataset } from "../../../src/app";
import { openDataset } from "../../../src/cli/commands/datasets/open-dataset";
import { useProjects } from "./support";

const many = (count, item) => Array.from({ length: count }, () => item);
const ROW = { input: "Why?", output: "So." };
const WORDS = "w ".repeat(100_001);

describe("a row that is too large", () => {
  const bench = useProjects();

  async function problemsIn(cwd) {
    const { source, hints, layers } = await openDataset(join(cwd, "a.jsonl"));
    const { problems } = await inspectDataset(source, hints, { layers });
    return problems.map(({ line, severity, message }) => [line, severity, message]);
  }

  const CASES = {
    "a list": [{}, { steps: many(10_001, { tool: "look" }) }],
    "its mode": [{}, { contexts: many(1001, "Text.") }],
    "the suite's checks": [
      { checks: many(1000, { contains: "x" }) },
      { output: "x".repeat(1_000_001) },
    ],
    "ROUGE-L": [{}, { output: WORDS, reference: WORDS }],
  };
  for (const [name, [suite, fields]] of Object.entries(CASES)) {
    it(`for ${name} is reported before a run, in the run's words`, async () => {
      const { cwd, run } = bench.project(suite, {}, [{ ...ROW, ...fields }]);
      const { error } = await run();
      assert.equal(error.code, "too-large");
      assert.deepEqual(await problemsIn(cwd), [[1, "error", error.message]]);
    });
  }

  it("is not one at the limit", async () => {
    const { cwd } = bench.project({}, {}, [{ ...ROW, contexts: many(1000, "Text.") }]);
    assert.deepEqual(await problemsIn(cwd), []);
  });

  it("is not one whose long output a target replaces", async () => {
    const target = { model: "openai-compatible:writer", baseUrl: bench.server.baseUrl };
    const row = { ...ROW, contexts: ["Text."], output: WORDS };
    const { cwd, run } = bench.project({ target }, {}, [row]);
    assert.notEqual((await run()).error?.code, "too-large");
    assert.deepEqual(await problemsIn(cwd), []);
  });
});
