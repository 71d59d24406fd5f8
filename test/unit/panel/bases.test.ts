import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { openRun } from "../../../src/app/history/stored-runs";
import { Workspace } from "../../../src/app/workspace/workspace";
import { Bases, changeOf } from "../../../src/extension/panel/bases";
import { judgelens } from "../../harness/command";
import { scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

describe("the panel's base", () => {
  let store: Workspace;
  /** Scored 10, 7, 1 and, by another judge, 4. */
  const runIds: string[] = [];

  async function basesOf(runId: string) {
    const view = await openRun(store, runId);
    return { view, bases: new Bases({ view, present: () => undefined, store: async () => store }) };
  }

  before(async () => {
    const server = await startModelServer((request) =>
      scores(request, Number(/worth-(\d+)/.exec(request.text)[1])),
    );
    const cwd = scratchFolder({});
    store = new Workspace(cwd);
    for (const [worth, length, judge] of [
      [10, 60, "a"],
      [7, 60, "a"],
      [1, 90, "a"],
      [4, 60, "b"],
    ]) {
      const rows = Array.from({ length }, (_, id) => ({
        id,
        input: "Hi",
        output: `worth-${worth}`,
      }));
      writeFileSync(join(cwd, "a.jsonl"), jsonl(rows));
      const flags = ["--judge", `openai-compatible:${judge}`, "--base-url", server.baseUrl];
      const { stdout } = await judgelens(["run", "a.jsonl", "--json", ...flags], { cwd });
      runIds.push(JSON.parse(stdout).runId);
    }
    await server.close();
  });

  it("gives a comparison whose lists are cut short, and whose counts are whole", async () => {
    const shown = await (await basesOf(runIds[2])).bases.comparison(undefined);
    assert.deepEqual([shown.moved.length, shown.movedRows], [50, 60]);
    assert.equal(shown.model.pairing, "60 rows paired · 0 up · 60 down");
    assert.deepEqual(
      shown.unpaired.map(({ why, count, rows }) => [why, count, rows.length]),
      [["added to the dataset", 30, 20]],
    );
  });

  it("follows a pin that is made while the run is shown", async () => {
    const { view, bases } = await basesOf(runIds[2]);
    const change = async () =>
      changeOf(view.row("0"), await bases.forRows(undefined), view).toFixed(2);
    assert.equal(await change(), "-0.67");
    await new RunCatalog(store).pin(runIds[0]);
    assert.equal(await change(), "-1.00");
    await new RunCatalog(store).unpin(runIds[0]);
  });

  it("marks no row against another judge's scores, unless that run is picked", async () => {
    const { bases } = await basesOf(runIds[3]);
    assert.equal(await bases.forRows(undefined), undefined);
    assert.equal((await bases.forRows(runIds[2])).header.runId, runIds[2]);
  });

  it("is none for a first run, and an error for an id that is not stored", async () => {
    const { bases } = await basesOf(runIds[0]);
    assert.equal(await bases.comparison(undefined), null);
    await assert.rejects(bases.comparison("../a"), /no longer stored/);
  });
});
