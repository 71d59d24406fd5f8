import assert from "node:assert/strict";
import { type ModelServer, startModelServer } from "../harness/model-server";
import { newDatabase, startLink, type TestDatabase } from "../harness/postgres";
import { rowsAbout, startTeamService, stopAll } from "../harness/service";
import { waitFor } from "../harness/wait";

const [row, otherRow] = rowsAbout("Refunds", 2);

describe("services on a team store", function () {
  this.timeout(120_000);
  let database: TestDatabase;
  let judge: ModelServer;

  beforeEach(async () => {
    [database, judge] = await Promise.all([newDatabase(), startModelServer()]);
  });

  afterEach(async () => {
    await stopAll();
    await judge.close();
  });

  it("share replies, the history and each key's share of the queue", async () => {
    const env = { JUDGELENS_API_KEYS: "ana,ben", JUDGELENS_ADMIN_KEYS: "root" };
    const flags = ["--no-work", "--max-jobs-per-key", "1"];
    const [one, other] = await Promise.all(
      [database.url, database.pooledUrl].map((url) => startTeamService(url, judge, { env, flags })),
    );
    const key = "ana";
    const first = (await one.call("evaluate/pointwise", { key, body: row })).json;
    const second = (await other.call("evaluate/pointwise", { key, body: row })).json;
    assert.deepEqual([judge.requests.length, second.summary.cachedCalls], [1, 1]);

    const run = `runs/${first.runId}`;
    assert.deepEqual((await other.call(`${run}/rows`, { key })).json.rows, first.rows);
    assert.equal(
      (await one.call(`${run}/compare?against=${second.runId}`, { key })).json.paired,
      1,
    );
    assert.equal((await other.call(run, { key: "root", method: "DELETE" })).status, 204);
    assert.equal((await one.call(run, { key })).status, 404);

    const body = { rows: [row] };
    assert.equal((await one.call("jobs", { key, body })).status, 202);
    assert.equal((await other.call("jobs", { key, body })).json.error.code, "too-many-jobs");
    assert.equal((await other.call("jobs", { key: "ben", body })).status, 202);
    assert.equal((await one.call("jobs/%00", { key })).status, 404);
  });

  it("forget a job a week after its end, but not its run, nor a job that waits", async () => {
    const first = await startTeamService(database.url, judge);
    const [old, recent] = [await first.submit([row]), await first.submit([otherRow])];
    const [{ runId }] = [await first.ended(old), await first.ended(recent)];
    const idle = { flags: ["--no-work"] };
    await first.stop();
    const waiting = await (await startTeamService(database.url, judge, idle)).submit([row]);
    const age = "UPDATE judgelens.jobs SET ended = ended - $2::interval WHERE id = $1";
    await database.query(age, [old, "169 hours"]);
    await database.query(age, [waiting, "169 hours"]);
    await database.query(age, [recent, "167 hours"]);

    const next = await startTeamService(database.url, judge, idle);
    await waitFor("the job to go", async () => (await next.call(`jobs/${old}`)).status === 404);
    assert.equal((await next.job(recent)).state, "complete");
    assert.equal((await next.job(waiting)).state, "queued");
    assert.equal((await next.call(`runs/${runId}`)).json.summary.scored, 1);
  });

  it("say to try again while the database is down, and catch up at once", async () => {
    const link = await startLink(database.url);
    const [cut, other] = await Promise.all(
      [link.url, database.url].map((url) => startTeamService(url, judge)),
    );
    link.cut();
    const { runId } = (await other.call("evaluate/pointwise", { body: row })).json;
    for (const { status, headers, json } of [
      await cut.call("evaluate/pointwise", { body: otherRow }),
      await cut.call("consistency", { body: { rows: [otherRow] } }),
      await cut.call(`runs/${runId}`),
    ]) {
      assert.deepEqual([status, json.error.code, headers["retry-after"]], [503, "store-down", "5"]);
    }
    assert.equal(judge.requests.length, 1);

    link.mend();
    assert.equal((await cut.call(`runs/${runId}`)).json.summary.scored, 1);
  });
});
