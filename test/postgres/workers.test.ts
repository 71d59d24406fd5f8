import assert from "node:assert/strict";
import { judgelens } from "../harness/command";
import {
  type JudgeRequest,
  type ModelServer,
  type Respond,
  scores,
  startModelServer,
} from "../harness/model-server";
import { newDatabase, PASSWORD, startLink, type TestDatabase } from "../harness/postgres";
import { hold, type RowJson, startTeamService, startWorker, stopAll } from "../harness/service";
import { waitFor } from "../harness/wait";

const rowsOf = (count: number) =>
  Array.from({ length: count }, (_, n) => ({ id: `r${n}`, input: `Item #${n}#`, output: "Yes." }));
const numberIn = ({ text }: JudgeRequest) => Number(/#(\d+)#/.exec(text)?.[1]);
const byNumber: Respond = (request) => scores(request, 1 + (numberIn(request) % 10));
const never = new Promise<never>(() => undefined);

function assertScoredByNumber(rows: RowJson[], count: number) {
  assert.deepEqual(
    rows.map(({ id, score }) => [id, score === null ? null : Math.round(1 + 9 * score)]),
    rowsOf(count).map(({ id }, n) => [id, 1 + (n % 10)]),
  );
}

/** Replies wait until it is opened. */
function gate() {
  const { released, release } = hold();
  const respond: Respond = (request) => released.then(() => byNumber(request));
  return { open: release, respond };
}

describe("workers", function () {
  this.timeout(180_000);
  let database: TestDatabase;
  const servers: ModelServer[] = [];

  async function startJudge(respond = byNumber) {
    const server = await startModelServer(respond);
    servers.push(server);
    return server;
  }

  /** The ids in the journal itself: a view of it would hide a row that is there twice. */
  async function journalledIds() {
    const parts = await database.query<{ lines: Buffer }>(
      "SELECT lines FROM judgelens.journal_parts ORDER BY journal, start",
    );
    const lines = parts.flatMap((part) => part.lines.toString().trimEnd().split("\n"));
    return lines
      .map((line) => JSON.parse(line))
      .flatMap(({ type, id }) => (type === "row" ? id : []));
  }

  beforeEach(async () => {
    database = await newDatabase();
  });

  afterEach(async () => {
    await stopAll();
    for (const server of servers.splice(0)) await server.close();
  });

  it("record each of 5,000 rows once, though one of three is killed halfway", async () => {
    const { url } = database;
    const [judge, unused] = [await startJudge(), await startJudge()];
    const calls = new Map<string | undefined, number>();
    let stuck = 0;
    judge.respond = (request) => {
      const worker = request.headers.authorization;
      calls.set(worker, (calls.get(worker) ?? 0) + 1);
      if (worker !== "Bearer doomed" || judge.requests.length < 2500) return byNumber(request);
      stuck++;
      return never;
    };
    const [service, doomed] = await Promise.all([
      startTeamService(url, unused, { flags: ["--no-work"] }),
      startWorker(url, judge, { key: "doomed", flags: ["--lease", "3"] }),
      startWorker(url, judge, { key: "second" }),
      startWorker(url, judge, { key: "third" }),
    ]);

    const id = await service.submit(rowsOf(5000));
    await waitFor("calls in flight, halfway", () => stuck > 0, 120_000);
    doomed.child.kill("SIGKILL");
    const job = await service.ended(id);

    assert.deepEqual([job.state, job.done, job.summary?.scored], ["complete", 5000, 5000]);
    assert.deepEqual(
      await journalledIds(),
      rowsOf(5000).map((row) => row.id),
    );
    assertScoredByNumber(await service.rows(id), 5000);
    assert.equal(calls.size, 3);
    assert.equal(unused.requests.length, 0);
    // Its 16 calls in flight, and at most as many again twice over on their way to the cache.
    assert.ok(judge.requests.length <= 5000 + 48, `${judge.requests.length} calls`);

    const { stdout } = await judgelens(["runs", "list", "--store", url, "--json"]);
    const { runs } = JSON.parse(stdout);
    assert.deepEqual([runs.length, runs[0].runId, runs[0].state], [1, job.runId, "complete"]);
  });

  it("sit out a pause that another was asked for", async () => {
    const { url } = database;
    const arrivals: number[] = [];
    const judge = await startJudge((request) =>
      arrivals.push(Date.now()) === 1
        ? { status: 429, headers: { "retry-after": "2" } }
        : byNumber(request),
    );
    const [service, one, other] = await Promise.all([
      startTeamService(url, judge, { flags: ["--no-work"] }),
      startWorker(url, judge, { key: "one" }),
      startWorker(url, judge, { key: "other" }),
    ]);
    await service.submit(rowsOf(1));
    await waitFor(
      "the pause to be shared",
      async () => (await database.query("SELECT 1 FROM judgelens.pauses")).length > 0,
    );
    // The worker that is left has never been refused, and the server would answer it.
    const refused = judge.requests[0].headers.authorization === "Bearer one" ? one : other;
    refused.child.kill("SIGKILL");

    assert.equal((await service.ended(await service.submit(rowsOf(5)))).summary?.scored, 5);
    assert.ok(arrivals[1] - arrivals[0] >= 2000, `${arrivals[1] - arrivals[0]} ms`);
  });

  it("work through PgBouncer, where two services share idempotency keys and a quota", async () => {
    const judge = await startJudge();
    const start = () =>
      startTeamService(database.pooledUrl, judge, { flags: ["--call-quota", "300"] });
    const [one, other] = await Promise.all([start(), start()]);
    const answers = await Promise.all(
      [one, other].map(({ call }) =>
        call("jobs", { body: { rows: rowsOf(250) }, headers: { "idempotency-key": "k" } }),
      ),
    );
    assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 202]);
    const { id } = answers[0].json;
    assert.equal((await other.ended(id)).state, "complete");
    assertScoredByNumber(await one.rows(id), 250);
    assert.equal(judge.requests.length, 250);

    const over = await one.ended(await other.submit(rowsOf(500)));
    assert.deepEqual([over.state, over.error?.code], ["failed", "call-quota"]);
    assert.ok(judge.requests.length <= 300, `${judge.requests.length} calls`);
    for (const { call } of [one, other]) {
      assert.equal((await call("jobs", { body: { rows: rowsOf(1) } })).status, 429);
    }
  });

  it("keep a slow batch, hand it back on SIGTERM, and drop it on a cancel", async () => {
    const { url } = database;
    const held = gate();
    const judge = await startJudge(held.respond);
    const flags = ["--lease", "2", "--concurrency", "4"];
    const [service, first] = await Promise.all([
      startTeamService(url, judge, { flags: ["--no-work"] }),
      startWorker(url, judge, { flags }),
    ]);
    const id = await service.submit(rowsOf(20));
    await waitFor("the first calls", () => judge.requests.length === 4);
    await waitFor("the batch to outlive its lease", async () => {
      const sql = `SELECT 1 FROM judgelens_queue.job
        WHERE state = 'active' AND retry_count = 0 AND started_on > created_on + interval '4 s'`;
      return (await database.query(sql)).length > 0;
    });

    judge.respond = () => never;
    first.child.kill("SIGTERM");
    await waitFor("the worker to stop", () => first.log().includes('"stopping"'));
    held.open();
    assert.equal((await first.exit).code, 0);
    assert.equal(judge.requests.length, 4);
    const sofar = (await service.call(`jobs/${id}/rows`)).json;
    assertScoredByNumber(sofar.rows, 4);
    assert.equal(sofar.next, 4);

    const second = await startWorker(url, judge, { flags });
    await waitFor("the next calls", () => judge.requests.length === 8);
    const { json } = await service.call(`jobs/${id}/cancel`, { method: "POST" });
    assert.deepEqual([json.state, json.done], ["cancelled", 4]);
    await waitFor("the worker to drop the batch", () => second.log().includes(id));
    assert.equal(judge.requests.length, 8);
    assertScoredByNumber(await service.rows(id), 4);
  });

  it("count no row twice when a frozen worker wakes", async () => {
    const { url } = database;
    const held = gate();
    const [late, prompt] = [await startJudge(held.respond), await startJudge()];
    prompt.respond = (request) => (numberIn(request) < 5 ? byNumber(request) : never);
    const [service, frozen] = await Promise.all([
      startTeamService(url, late, { flags: ["--no-work"] }),
      startWorker(url, late, { flags: ["--lease", "1"] }),
    ]);
    const id = await service.submit(rowsOf(10));
    await waitFor("its calls", () => late.requests.length === 10);
    frozen.child.kill("SIGSTOP");
    await startWorker(url, prompt);
    await waitFor("another to take over", async () => (await service.job(id)).done === 5);
    held.open();
    frozen.child.kill("SIGCONT");

    assert.equal((await service.ended(id)).done, 10);
    assert.deepEqual(
      await journalledIds(),
      rowsOf(10).map((row) => row.id),
    );
  });

  it("end a batch that keeps failing as row errors", async () => {
    const { url } = database;
    const judge = await startJudge(() => ({ status: 401, body: { error: { message: "No." } } }));
    const [service] = await Promise.all([
      startTeamService(url, await startJudge(), { flags: ["--no-work"] }),
      startWorker(url, judge, { flags: ["--lease", "1"] }),
    ]);
    const job = await service.ended(await service.submit(rowsOf(3)));
    assert.deepEqual([job.state, job.summary?.errors, job.summary?.score], ["complete", 3, null]);
    const [{ error }] = await service.rows(job.id);
    assert.equal(error?.code, "batch-failed");
    assert.match(error.message, /key/);
    assert.ok(!error.message.includes(new URL(judge.baseUrl).host), error.message);
  });

  it("go on after the database has been away", async () => {
    const link = await startLink(database.url);
    const judge = await startJudge();
    const service = await startTeamService(link.url, judge);
    link.cut();
    const refused = await service.call("jobs", { body: { rows: rowsOf(3) } });
    assert.equal(refused.status, 503);
    assert.ok(!refused.text.includes(PASSWORD));
    link.mend();
    assert.equal((await service.ended(await service.submit(rowsOf(3)))).summary?.scored, 3);
  });

  it("log no batch of a job that was cancelled before they took it", async () => {
    const judge = await startJudge();
    const service = await startTeamService(database.url, judge, { flags: ["--no-work"] });
    const cancelled = await service.submit(rowsOf(1));
    await service.call(`jobs/${cancelled}/cancel`, { method: "POST" });
    const wanted = await service.submit(rowsOf(1));
    const worker = await startWorker(database.url, judge);
    await service.ended(wanted);
    const { stderr } = await worker.stop();
    assert.deepEqual([stderr.includes(cancelled), stderr.includes(wanted)], [false, true]);
    assert.equal(judge.requests.length, 1);
  });

  it("finish a job whose service is killed, for its successor to hand over", async () => {
    const { url } = database;
    const held = gate();
    const judge = await startJudge(held.respond);
    const start = () => startTeamService(url, judge, { flags: ["--no-work"] });
    const [first] = await Promise.all([start(), startWorker(url, judge)]);
    const request = { body: { rows: rowsOf(150) }, headers: { "idempotency-key": "k" } };
    const { id } = (await first.call("jobs", request)).json;
    await waitFor("the first calls", () => judge.requests.length > 0);
    await first.stop("SIGKILL");
    held.open();

    const second = await start();
    const again = await second.call("jobs", request);
    assert.deepEqual([again.status, again.json.id], [200, id]);
    await second.ended(id);
    assertScoredByNumber(await second.rows(id), 150);
    assert.equal(judge.requests.length, 150);
  });

  it("tell a user who does not own the queue what to do", async () => {
    const judge = await startJudge();
    await startWorker(database.url, judge);
    await database.query(`CREATE ROLE guest LOGIN PASSWORD '${PASSWORD}';
      GRANT USAGE ON SCHEMA judgelens TO guest;
      GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA judgelens TO guest`);
    await assert.rejects(
      startWorker(database.url.replace("team:", "guest:"), judge),
      /as the user that owns the schema judgelens_queue/,
    );
  });

  it("need a team store", async () => {
    const { code, stderr } = await judgelens(["worker", "--judge", "offline"]);
    assert.equal(code, 2);
    assert.match(stderr, /--store postgres:/);
  });
});
