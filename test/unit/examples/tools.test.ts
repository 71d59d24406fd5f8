import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";
import { libraryDesk } from "../../harness/library-desk";
import { startModelServer } from "../../harness/model-server";

describe("the tools example", () => {
  it("has a result for every good call, and fails the target that does not retry", async () => {
    const server = await startModelServer(libraryDesk);
    const models = "--target openai-compatible:desk --judge openai-compatible:judge".split(" ");
    const { stdout } = await judgelens([
      "benchmark",
      "tools",
      "--json",
      "--base-url",
      server.baseUrl,
      ...models,
    ]).finally(() => server.close());
    const { mode, notices, rows } = JSON.parse(stdout);
    assert.deepEqual([mode, notices, rows.length], ["agent", [], 7]);
    assert.deepEqual(
      rows.flatMap(({ id, pass }) => (pass ? [] : id)),
      ["catalogue-down"],
    );
  });
});
