import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { NO_KEYS, numberedRows } from "../support/judging";

async function judgeWhileSaving(padding: number) {
  const rows = numberedRows(50).map((row) => ({ ...row, output: "word ".repeat(padding) }));
  const folder = scratchFolder({ "rows.jsonl": jsonl(rows) });
  const task = await prepare({
    kind: "evaluate",
    source: fileSource(join(folder, "rows.jsonl")),
    connection: NO_KEYS,
    workspace: new Workspace(folder),
  });
  rows[2].output = "Edited.";
  writeFileSync(join(folder, "rows.jsonl"), jsonl(rows));
  const [{ view, end }] = await task.start();
  return { end, summary: view.overview().summary };
}

describe("a dataset that is saved during its run", () => {
  it("is judged as it was, when it is small", async () => {
    const { end, summary } = await judgeWhileSaving(10);
    assert.deepEqual([end.state, summary.scored], ["complete", 50]);
  });

  it("stops the run, and keeps what finished, when it is too large to hold", async () => {
    const { end, summary } = await judgeWhileSaving(20_000);
    assert.deepEqual([end.error.code, summary.scored, summary.skipped], ["dataset-changed", 2, 48]);
  });
});
