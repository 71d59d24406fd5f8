import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { hold, rowsAbout, startService, type TestService } from "../../harness/service";
import { waitFor } from "../../harness/wait";

const CAPACITY = 3;
const FLAGS = ["--concurrency", "4", "--max-requests", `${CAPACITY}`, "--max-jobs", `${CAPACITY}`];

describe("the service's jobs", () => {
  let model: ModelServer;
  let service: TestService;
  let release: () => void;

  /** The model answers this many calls, and the rest only on `release`. */
  function answerOnly(calls: number): void {
    const held = hold();
    release = held.release;
    model.requests = [];
    model.respond = async (request) => {
      if (model.requests.length > calls) await held.released;
      return scores(request, 8);
    };
  }
  const called = (calls: number) => waitFor("the calls", () => model.requests.length >= calls);
  const submit = (topic: string, rows: number, headers?: Record<string, string>) =>
    service.call("jobs", { body: { name: topic, rows: rowsAbout(topic, rows) }, headers });
  const restart = async () => (service = await startService(model, FLAGS, { cwd: service.cwd }));

  before(async () => {
    model = await startModelServer();
    service = await startService(model, FLAGS);
  });
  afterEach(() => release());
  after(async () => {
    await service.stop();
    await model.close();
  });

  it("make one job of requests with one Idempotency-Key", async () => {
    answerOnly(Infinity);
    const headers = { "idempotency-key": "nightly" };
    const answers = await Promise.all([submit("Once", 3, headers), submit("Once", 3, headers)]);
    assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 202]);
    assert.equal(answers[0].json.id, answers[1].json.id);
    assert.equal((await submit("Once", 4, headers)).json.error.code, "idempotency-conflict");
    assert.equal((await service.ended(answers[0].json.id)).summary.scored, 3);
    assert.equal((await submit("Once", 3, headers)).json.state, "complete");
  });

  it("leave half of the queue to other keys", async () => {
    answerOnly(0);
    const env = { JUDGELENS_API_KEYS: "ana,ben,cy" };
    const shared = await startService(model, ["--max-jobs", "3"], { env });
    const send = (key: string) => shared.call("jobs", { key, body: { rows: rowsAbout(key, 1) } });
    try {
      const answers = [];
      for (const key of ["ana", "ana", "ana", "ben", "cy"]) answers.push(await send(key));
      assert.deepEqual(
        answers.map(({ status, json }) => json.error?.code ?? status),
        [202, 202, "too-many-jobs", 202, "queue-full"],
      );
      assert.deepEqual([answers[2].status, answers[2].headers["retry-after"]], [429, "5"]);
      await shared.call(`jobs/${answers[0].json.id}/cancel`, { key: "ana", method: "POST" });
      assert.equal((await send("ana")).status, 202);
    } finally {
      await shared.stop("SIGKILL");
    }
  });

  it("page the rows so far, and cancel", async () => {
    answerOnly(4);
    const { id } = (await submit("Cancel", 30)).json;
    await waitFor("rows", async () => (await service.call(`jobs/${id}`)).json.done === 4);
    const page = (await service.call(`jobs/${id}/rows?limit=50`)).json;
    assert.equal(page.next, page.rows.length);
    await called(8);

    const { json } = await service.call(`jobs/${id}/cancel`, { method: "POST" });
    assert.deepEqual([json.state, json.summary.scored, json.summary.skipped], ["cancelled", 4, 26]);
    assert.equal((await service.call(`runs/${json.runId}`)).json.state, "cancelled");
    assert.equal(model.requests.length, 8);
  });

  it("cancel a single evaluation whose client has gone", async () => {
    answerOnly(0);
    const client = new AbortController();
    const body = { input: "Still there?", output: "No.", samples: 10 };
    const asked = service.call("evaluate/pointwise", { body, signal: client.signal });
    await called(4);
    client.abort();
    await assert.rejects(asked);
    const latest = () => service.call("runs/latest");
    await waitFor("the run to end", async () => (await latest()).json.state === "cancelled");
    assert.equal(model.requests.length, 4);
  });

  it("shed all beyond the capacity at five times it, and finish all that was accepted", async () => {
    answerOnly(0);
    const jobs = [];
    for (let n = 0; n < 5 * CAPACITY; n++) jobs.push(await submit(`Load${n}`, 2));
    let answered = 0;
    const evaluations = rowsAbout("Burst", 5 * CAPACITY).map((body) =>
      service.call("evaluate/pointwise", { body }).finally(() => answered++),
    );
    await waitFor("the refusals", () => answered === 4 * CAPACITY);
    assert.equal((await service.call("/health")).status, 200);
    assert.equal((await service.call(`jobs/${jobs[2].json.id}`)).json.state, "queued");
    release();

    for (const answers of [jobs, await Promise.all(evaluations)]) {
      const shed = answers.filter(
        ({ status, headers }) => status === 503 && headers["retry-after"],
      );
      assert.equal(shed.length, 4 * CAPACITY);
      assert.equal(answers.filter(({ status }) => status < 300).length, CAPACITY);
    }
    for (const { json } of jobs.slice(0, CAPACITY)) {
      assert.equal((await service.ended(json.id)).summary.scored, 2);
    }
  });

  it("keep the calls in flight at SIGTERM, and go on after a restart", async () => {
    answerOnly(6);
    const { id } = (await submit("Term", 20)).json;
    await called(10);
    const stopped = service.stop();
    const isDown = () => service.call("/health").then(({ status }) => status === 503, Boolean);
    await waitFor("the shutdown", isDown);
    release();
    assert.equal((await stopped).code, 0);
    assert.equal(model.requests.length, 10);

    await restart();
    assert.equal((await service.ended(id)).summary.scored, 20);
    assert.equal(model.requests.length, 20);
  });

  it("survive SIGKILL, buy no reply twice, and end as one run in the history", async () => {
    answerOnly(6);
    const headers = { "idempotency-key": "killed" };
    const { id } = (await submit("Kill", 20, headers)).json;
    await called(10);
    const others = [await submit("Second", 1), await submit("Queued", 1)];
    await service.stop("SIGKILL");
    const answered = model.requests.slice(0, 6).map(({ text }) => text);

    answerOnly(Infinity);
    await restart();
    assert.equal((await submit("Kill", 20, headers)).json.id, id);
    const job = await service.ended(id);
    for (const { json } of others) assert.equal((await service.ended(json.id)).state, "complete");
    assert.equal(model.requests.length, 14 + 2);
    assert.ok(model.requests.every(({ text }) => !answered.includes(text)));

    assert.deepEqual(
      (await service.rows(id, 7)).map(({ line }) => line),
      Array.from({ length: 20 }, (_, n) => n + 1),
    );
    const { cwd } = service;
    const listed = await judgelens(["runs", "--experiment", "Kill", "--json"], { cwd });
    const [run, ...more] = JSON.parse(listed.stdout).runs;
    assert.deepEqual([run.runId, run.state, run.scored, more], [job.runId, "complete", 20, []]);
  });

  it("are forgotten a week after their end, but not their runs, nor jobs that wait", async () => {
    answerOnly(2);
    const headers = { "idempotency-key": "weekly" };
    const old = await service.ended((await submit("Old", 1, headers)).json.id);
    const recent = await service.ended((await submit("Recent", 1)).json.id);
    const open = [];
    for (const topic of ["One", "Two", "Waiting"]) open.push((await submit(topic, 1)).json);
    await service.stop("SIGKILL");
    const hoursOld = { [old.id]: 169, [recent.id]: 167, [open[2].id]: 169 };
    for (const [id, hours] of Object.entries(hoursOld)) {
      const then = new Date(Date.now() - hours * 3_600_000);
      utimesSync(join(service.cwd, ".judgelens", "service", "v1", "jobs", id), then, then);
    }

    await restart();
    await waitFor(
      "the job to go",
      async () => (await service.call(`jobs/${old.id}`)).status === 404,
    );
    assert.equal((await service.job(recent.id)).state, "complete");
    assert.equal((await service.call(`runs/${old.runId}`)).json.summary.scored, 1);
    await service.stop("SIGKILL");
    await restart();
    assert.equal((await service.job(open[2].id)).state, "queued");
    release();
    await service.ended(open[2].id);
    assert.equal((await submit("Old", 2, headers)).status, 202);
  });
});
