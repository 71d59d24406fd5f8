import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { openRun } from "../../../src/app/history/stored-runs";
import { FEWEST_ROWS, restoreSummaries } from "../../../src/app/history/stored-summaries";
import { planRun } from "../../../src/app/plan/plan";
import { evaluationOf } from "../../../src/app/run/prepare-evaluation";
import { RunView } from "../../../src/app/run/run-view";
import { journalPath } from "../../../src/store/journal-paths";
import { removeRuns } from "../../../src/store/remove-runs";
import { summariesPath } from "../../../src/store/summaries-file";
import { scores } from "../../harness/model-server";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

const asStored = (value) => JSON.parse(JSON.stringify(value));
const shown = (view) => asStored([view.overview(), view.rows()]);

describe("the row summaries of a large run", () => {
  const bench = useJudge();
  const rows = numberedRows(6).map((row, n) => ({ ...row, tags: [`t${n % 2}`], label: "pass" }));
  let view;
  let summaries;
  const reopen = () => openRun(bench.workspace, view.header.runId);
  const areUsed = () => restoreSummaries(bench.workspace.store, new RunView(view.header, false));

  beforeEach(async () => {
    bench.server.respond = (request) =>
      rowNumber(request) === 5 ? "No verdict." : scores(request, 5 + rowNumber(request));
    // A run counts as large by the rows that its header plans.
    const request = bench.request(rows);
    const run = { plan: await planRun(request), header: { rows: FEWEST_ROWS } };
    [{ view }] = await (await evaluationOf([[run]], request)).start();
    summaries = summariesPath(bench.workspace.store, view.header.runId);
  });

  it("show what the journal shows, and are made again when they are missing", async () => {
    assert.ok(await areUsed());
    const restored = await reopen();
    rmSync(summaries);
    const read = await reopen();
    assert.ok(await areUsed());
    assert.deepEqual(shown(restored), shown(read));
    assert.deepEqual(asStored(await restored.detail("r3")), asStored(await read.detail("r3")));
    const found = await restored.list({ sort: "line", filter: "all", search: "answer 4" });
    assert.deepEqual(
      found.map(({ id }) => id),
      ["r4"],
    );
  });

  it("take in a later re-judge, and its flip", async () => {
    bench.server.respond = (request) => scores(request, 1);
    await bench.judge(
      rows,
      {},
      { select: ({ id }) => id === "r4", cache: "fresh", amend: { run: view } },
    );
    const restored = await reopen();
    assert.deepEqual([restored.row("r4").flipped, restored.row("r4").draws], [true, 2]);
    assert.deepEqual(shown(restored), shown(view));
  });

  it("are passed over when they are damaged", async () => {
    const bytes = readFileSync(summaries);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(summaries, bytes);
    assert.equal(await areUsed(), false);
    assert.deepEqual(shown(await reopen()), shown(view));
  });

  it("are passed over when the journal has changed", async () => {
    const journal = journalPath(bench.workspace.store, view.header);
    truncateSync(journal, readFileSync(journal).length - 5);
    assert.equal((await reopen()).overview().state, "unfinished");
  });

  it("go with their run, and a small run has none", async () => {
    await removeRuns(bench.workspace.store, [view.header.runId]);
    assert.equal(existsSync(summaries), false);
    const { header } = (await bench.judge(rows)).view;
    assert.equal(existsSync(summariesPath(bench.workspace.store, header.runId)), false);
  });
});
