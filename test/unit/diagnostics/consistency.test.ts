import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { latestDiagnostics } from "../../../src/app/trust/stored-diagnostics";
import { Workspace } from "../../../src/app/workspace/workspace";
import { flakyRows } from "../../../src/core/trust/diagnostics/consistency";
import { scores } from "../../harness/model-server";
import { scratchFolder } from "../../harness/scratch";
import { never, numberedRows } from "../support/judging";
import { assertNear } from "../support/near";
import { fair, scripted, useDiagnostics } from "./bench";

const inOrder = { concurrency: 1 };

describe("a consistency check", () => {
  const bench = useDiagnostics();

  it("gives the spread of each row and of the whole, without the errors", async () => {
    bench.server.respond = scripted([
      [8, 8, 8, 8],
      [6, 7, 6, 7],
      [2, 5, 2, 3],
      [9, "no", 9, 9],
    ]);
    const { report, estimate } = await bench.consistency(numberedRows(4), inOrder, { repeats: 4 });
    const { flaky, noise, overall, rowSpread } = report.summary;
    assert.deepEqual([estimate.calls, report.spending.calls, report.errors], [16, 16, 1]);
    assert.deepEqual(
      flakyRows(report).map(({ id }) => id),
      ["r1"],
    );
    assert.deepEqual([flaky.count, flaky.rows, overall.rows], [1, 4, 3]);
    // Of six pairs of repeats, four flip in r1, and three are two points or more apart in r2.
    assertNear(noise.rate, (4 / 6 + 3 / 6) / 4);
    assertNear(report.rows[3].mean, 8 / 9);
    // From NumPy's std(ddof=1) and SciPy's t.interval.
    const expected = [
      0.0641500299, 0.5090340983, 0.7131881239, 0.0848625129, 0.0709205265, 0.4241866533,
      0.6498874208,
    ];
    const { spread, interval } = report.rows[1];
    [spread, ...interval, rowSpread, overall.spread, ...overall.interval].forEach((value, at) =>
      assertNear(value, expected[at]),
    );
  });

  it("neither reads nor changes what the cache serves, and draws afresh each time", async () => {
    const rows = numberedRows(2);
    const answer = (score) => (bench.server.respond = (request) => scores(request, score));
    const means = async () => (await bench.consistency(rows)).report.rows.map(({ mean }) => mean);
    answer(10);
    await bench.judge(rows.slice(0, 1));
    answer(1);
    assert.deepEqual(await means(), [0, 0]);
    answer(10);
    assert.deepEqual(await means(), [1, 1]);
    answer(1);
    const { outcomes } = await bench.judge(rows);
    assert.deepEqual(
      outcomes.map(({ verdict }) => verdict.score),
      [1, 0],
    );
    assert.equal(bench.server.requests.length, 1 + 10 + 10 + 1);
  });

  it("goes on from where it was interrupted, and keeps the finished report until then", async () => {
    const rows = numberedRows(3);
    const { report: first } = await bench.consistency(rows);
    const stop = new AbortController();
    bench.server.respond = (request) => {
      if (bench.server.requests.length <= 15 + 7) return scores(request, 1);
      stop.abort();
      return never();
    };
    const { report: cut } = await bench.consistency(rows, inOrder, { signal: stop.signal });
    assert.deepEqual([cut.state, cut.errors], ["cancelled", 0]);
    const plan = await bench.plan(rows);
    assert.deepEqual(latestDiagnostics(bench.workspace, plan).consistency.report.rows, first.rows);

    bench.server.respond = (request) => scores(request, 10);
    const progress = [];
    const onProgress = ({ done, total }) => progress.push(`${done}/${total}`);
    const { report, estimate } = await bench.consistency(rows, {}, { onProgress });
    assert.deepEqual([estimate.calls, report.spending.calls, report.state], [8, 8, "complete"]);
    assert.deepEqual(
      report.rows.map(({ mean }) => mean),
      [0, 0.6, 1],
    );
    assert.deepEqual(progress, ["0/3", "1/3", "2/3", "3/3"]);
  });

  it("gives each repeat samples of its own, and keeps to the budget", async () => {
    const suite = { samples: 3, budget: { calls: 8 }, ...inOrder };
    const { report, estimate } = await bench.consistency(numberedRows(2), suite, { repeats: 2 });
    assert.deepEqual([estimate.calls, bench.server.requests.length], [12, 8]);
    assert.deepEqual([report.state, report.error.code], ["stopped", "budget"]);
  });
});

describe("stored audit and consistency reports", () => {
  const bench = useDiagnostics();
  const rows = numberedRows(4);
  const latest = async (now = rows, suite = {}) =>
    latestDiagnostics(new Workspace(bench.workspace.root), await bench.plan(now, suite));

  it("say whether the judge or the rows have changed", async () => {
    assert.deepEqual(await latest(), { audit: undefined, consistency: undefined });
    await bench.audit(rows);
    const changed = async (now, suite) => (await latest(now, suite)).audit.changed;
    assert.deepEqual(await changed(rows, { checks: [{ contains: "A" }] }), []);
    assert.deepEqual(await changed(rows, { criteria: ["tone"] }), ["judge"]);
    assert.deepEqual(await changed(rows.slice(1), {}), ["rows"]);
    const { view } = await bench.judge(rows);
    assert.deepEqual(latestDiagnostics(bench.workspace, view.header).audit.changed, []);
  });

  it("put the same judge's noise beside an audit, which may then explain its faults", async () => {
    bench.server.respond = (request) => scores(request, /picture/.test(request.text) ? 8 : 6);
    assert.equal((await bench.audit(rows)).probes.padding.finding, "weak");
    bench.server.respond = scripted(Array(4).fill([6, 8, 6, 8, 6]));
    await bench.consistency(rows);
    const { noise, probes } = (await latest()).audit.report;
    assertNear(noise.rate, 0.6);
    assert.equal(probes[0].finding, "unclear");
    bench.server.respond = fair;
    assert.equal((await bench.audit(rows, { criteria: ["tone"] })).report.noise, null);
  });

  it("are pruned when damaged or when their dataset is gone, and not before", async () => {
    await bench.audit(rows);
    await bench.consistency(rows);
    const { root, store } = bench.workspace;
    const catalog = new RunCatalog(new Workspace(scratchFolder(), store));
    assert.equal((await catalog.planPrune()).reports.length, 2);
    writeFileSync(join(root, "rows.jsonl"), "");
    assert.equal((await catalog.planPrune({ keep: 0 })).bytes, 0);

    const folder = join(store, "runs/trials-v1");
    const path = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".audit.json")),
    );
    writeFileSync(path, readFileSync(path, "utf8").replace('"planned":4', '"planned":5'));
    assert.equal((await latest()).audit, undefined);
    await catalog.prune(await catalog.planPrune({ cache: true }));
    assert.match(readdirSync(folder).join(), /^\w+\.consistency\.json$/);
    assert.deepEqual(readdirSync(join(store, "cache/repeats")), []);
  });

  it("keep the cache from being pruned while they are made", async () => {
    bench.server.respond = async (request) => {
      await assert.rejects(
        new RunCatalog(bench.workspace).planPrune({ cache: true }),
        /using the cache/,
      );
      return fair(request);
    };
    assert.equal((await bench.consistency(rows.slice(0, 1))).report.errors, 0);
  });
});
