import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { connect } from "../../../src/app/models/connect";
import { planRun } from "../../../src/app/plan/plan";
import { startRun } from "../../../src/app/run/live-run";
import { Workspace } from "../../../src/app/workspace/workspace";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows } from "../support/judging";

async function judgeWhileSaving(padding: number) {
  const rows = numberedRows(50).map((row) => ({ ...row, output: "word ".repeat(padding) }));
  const folder = scratchFolder({ "rows.jsonl": jsonl(rows) });
  const plan = await planRun({ source: fileSource(join(folder, "rows.jsonl")) });
  rows[2].output = "Edited.";
  writeFileSync(join(folder, "rows.jsonl"), jsonl(rows));
  const model = await connect(plan.settings.judge, { key: async () => undefined });
  const { view, done } = startRun({ plan, models: [model], workspace: new Workspace(folder) });
  return { end: await done, summary: view.overview().summary };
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
