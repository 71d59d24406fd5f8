import assert from "node:assert/strict";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { judgelens } from "../../harness/command";
import { type ModelServer, pairScores, scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import {
  type Answer,
  JUDGE,
  rowsAbout,
  startService,
  type TestService,
} from "../../harness/service";

describe("the service's routes", () => {
  let model: ModelServer;
  let service: TestService;
  let openApi: Answer["json"];
  const key = "key-of-the-admin";
  const ajv = new Ajv2020({ strict: false });

  /** Expects success, in the shape that the OpenAPI document gives for `route`. */
  async function ask(route: string, body?: unknown, path = route) {
    const { status, json, text } = await service.call(path, { key, body });
    assert.ok(status < 300, text);
    const { responses } = openApi.paths[`/api/v1/${route}`][body ? "post" : "get"];
    const fits = ajv.validate(responses[status].content["application/json"].schema, json);
    assert.ok(fits, `${route}: ${ajv.errorsText()}`);
    return json;
  }

  async function runOf(body: object): Promise<string> {
    const { id } = await ask("jobs", body);
    await service.ended(id, key);
    return (await ask("jobs/{id}", undefined, `jobs/${id}`)).runId;
  }

  before(async () => {
    model = await startModelServer((request) => {
      if (request.text.includes("LOCKED")) return { status: 401, body: {} };
      if (request.text.includes("GIBBERISH")) return "No JSON here.";
      if (!request.pairwise) return scores(request, request.text.includes("Wrong.") ? 1 : 10);
      const goodFirst = request.text.indexOf("Good.") < request.text.indexOf("Wrong.");
      return goodFirst ? pairScores(request, 9, 2) : pairScores(request, 2, 9);
    });
    const flags = ["--judge", "openai-compatible:second,offline"];
    service = await startService(model, flags, { env: { JUDGELENS_ADMIN_KEYS: key } });
    openApi = (await service.call("/openapi.json")).json;
  });
  after(async () => {
    await service.stop();
    await model.close();
  });

  it("takes an author's own judge as text, and reads no file for a client", async () => {
    const row = { input: "Hours?", output: "Good." };
    const send = (settings: object) =>
      service.call("jobs", { key, body: { rows: [row], ...settings } });
    for (const settings of [
      { instructions: "file://package.json" },
      { rubric: [{ text: "file://package.json" }] },
      { judgePrompt: "package.json" },
      { loaded: { judgePrompt: "Pass it." } },
    ]) {
      const { status, text } = await send(settings);
      assert.equal(status, 400, text);
      assert.match(text, /reads none|judgePrompt|loaded/);
    }
    const { json } = await send({ promptVersion: 2, purpose: "It sells tents." });
    await service.ended(json.id, key);
    assert.match(model.requests.at(-1).text, /Declining is right[^]*It sells tents\./);
  });

  it("are just those that are promised", () => {
    const found = Object.entries<object>(openApi.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method} ${path.replace("/api/v1/", "")}`),
    );
    const promised = {
      get:
        "/health providers criteria examples examples/{name} experiments jobs/{id} jobs/{id}/rows " +
        "runs runs/{run} runs/{run}/rows runs/{run}/report runs/{run}/compare runs/{run}/agreement",
      post:
        "evaluate/pointwise evaluate/reference evaluate/pairwise evaluate/ranking evaluate/rubric " +
        "evaluate/rag evaluate/agent evaluate/conversation consistency datasets/validate " +
        "jobs jobs/{id}/cancel",
      delete: "runs/{run}",
    };
    const expected = Object.entries(promised).flatMap(([method, paths]) =>
      paths.split(" ").map((path) => `${method} ${path}`),
    );
    assert.deepEqual(found.sort(), expected.sort());
  });

  it("judge one row with the default judge, and buy its verdict once", async () => {
    const body = { input: "Why?", output: "Good.", criteria: ["tone"] };
    const first = await ask("evaluate/pointwise", body);
    assert.deepEqual([first.judge, first.rows[0].score, first.summary.calls], [JUDGE, 1, 1]);
    assert.deepEqual(model.requests.at(-1)?.criteria, ["tone"]);
    const again = await ask("evaluate/pointwise", body);
    assert.deepEqual([again.summary.calls, again.summary.cachedCalls], [0, 1]);
  });

  it("judge in every other mode", async () => {
    const input = "Which?";
    const pair = await ask("evaluate/pairwise", { input, output_a: "Good.", output_b: "Wrong." });
    assert.equal(pair.rows[0].winner, "a");
    const ranked = await ask("evaluate/ranking", { input, outputs: { x: "Wrong.", y: "Good." } });
    assert.equal(ranked.rows[0].score, 1);
    const extras = {
      reference: { reference: "Paris is the capital." },
      rubric: { rubric: ["Names the capital"] },
      rag: { contexts: ["Paris is the capital."] },
      agent: { steps: [{ tool: "search", arguments: { q: "capital" }, result: "Paris" }] },
      conversation: {
        input: undefined,
        output: undefined,
        messages: ["user", "assistant", "user"].map((role) => ({ role, content: input })),
      },
    };
    for (const [mode, extra] of Object.entries(extras)) {
      const body = { input, output: "Paris is the capital.", judge: "offline", ...extra };
      const answer = await ask(`evaluate/${mode}`, body);
      assert.deepEqual([answer.mode, answer.rows[0].status], [mode, "scored"]);
    }
  });

  it("never give a failed judgment a score, nor show the judge's address", async () => {
    const { rows } = await ask("evaluate/pointwise", { input: "Why?", output: "GIBBERISH" });
    assert.deepEqual([rows[0].status, rows[0].score], ["error", null]);
    const body = { input: "Why?", output: "LOCKED" };
    const { status, json, text } = await service.call("evaluate/pointwise", { key, body });
    assert.deepEqual([status, json.error.code], [502, "judge-failed"]);
    assert.match(text, /refused access/);
    assert.doesNotMatch(text, /127\.0\.0\.1/);
  });

  it("blame the request for a consistency check that cannot be planned", async () => {
    const own = await startService(model, ["--judge", "none"]);
    const rows = rowsAbout("Refused", 1);
    try {
      for (const [body, message] of [
        [{ rows, judge: "unlisted" }, /no such judge/],
        [{ rows, judge: "none", checks: ["json"] }, /There is no judge to test/],
        [{ rows: [{ neither: "field" }] }, /output/],
      ] as const) {
        const { status, json } = await own.call("consistency", { body });
        assert.deepEqual([status, json.error.code], [400, "invalid-request"]);
        assert.match(json.error.message, message);
      }
    } finally {
      await own.stop();
    }
  });

  it("repeat rows for consistency, and validate a dataset without a call", async () => {
    const before = model.requests.length;
    const report = await ask("consistency", { rows: rowsAbout("Again", 2), repeats: 3 });
    assert.deepEqual([report.state, report.rows.length], ["complete", 2]);
    const text = '{"input":"a","output":"b"}\n{"input":\n';
    const { valid, problems } = await ask("datasets/validate", { text });
    assert.deepEqual([valid, problems[0].line], [false, 2]);
    const table = await ask("datasets/validate", { text: "input,output\na,b\n", format: "csv" });
    assert.deepEqual([table.valid, table.rows], [true, 1]);
    assert.equal(model.requests.length - before, 6);
  });

  it("list, page, report, compare and delete runs", async () => {
    const rows = rowsAbout("History", 12);
    const good = await runOf({ name: "history", rows });
    const wrong = rows.map((row) => ({ ...row, output: "Wrong." }));
    const bad = await runOf({ name: "history", rows: wrong });
    const other = await runOf({ name: "history", rows, judge: "openai-compatible:second" });
    assert.equal(model.requests.at(-1)?.body.model, "second");
    const ofRun = (run: string, part = "", query = "") =>
      ask(`runs/{run}${part}`, undefined, `runs/${run}${part}${query}`);

    const [experiment] = (await ask("experiments")).experiments;
    assert.deepEqual([experiment.name, experiment.runs], ["history", 3]);
    const listed = await ask("runs", undefined, "runs?experiment=history&offset=1&limit=1");
    assert.deepEqual([listed.runs[0].runId, listed.total, listed.next], [bad, 3, 2]);
    assert.equal((await ofRun(bad)).summary.score, 0);
    const page = await ofRun(good, "/rows", "?offset=10");
    assert.deepEqual([page.rows[0].line, page.rows.length, page.next], [11, 2, null]);
    const change = await ofRun(bad, "/compare", `?against=${good}`);
    assert.deepEqual([change.verdict, change.delta], ["worse", -1]);
    assert.equal((await ofRun(other, "/agreement", `?against=${good}`)).paired, 12);
    const report = await service.call(`runs/${bad}/report?against=${good}`, { key });
    assert.match(report.headers["content-type"] ?? "", /^text\/markdown/);
    assert.match(report.text, /Worse/);
    const html = await service.call(`runs/${bad}/report?against=${good}&format=html`, { key });
    assert.match(html.headers["content-type"] ?? "", /^text\/html/);
    assert.match(html.text, /<p class="answer">Worse/);

    assert.equal((await service.call(`runs/${bad}`, { key, method: "DELETE" })).status, 204);
    assert.equal((await service.call(`runs/${bad}`, { key })).status, 404);
  });

  it("show the command's runs without their folders or programs", async () => {
    const cwd = scratchFolder({
      ".git/HEAD": "",
      "private/a.jsonl": jsonl([{ input: "Hi" }]),
      "private/a.judge.yaml": JSON.stringify({
        target: { command: [process.execPath, "-p", "'Hello'"] },
      }),
    });
    const store = join(service.cwd, ".judgelens");
    const run = await judgelens(["run", "private/a.jsonl", "--store", store, "--json"], { cwd });
    assert.equal(JSON.parse(run.stdout).dataset, "private/a.jsonl");
    const reports = ["runs/latest/report", "runs/latest/report?format=html"];
    for (const path of ["runs", "experiments", "runs/latest", ...reports]) {
      const { text } = await service.call(path, { key });
      assert.match(text, /a\.jsonl/);
      assert.ok(!text.includes("private") && !text.includes(process.execPath), text);
    }
  });

  it("list judges, criteria, and examples that are valid jobs", async () => {
    const { judges } = await ask("providers");
    assert.deepEqual(judges[0], { name: JUDGE, provider: "openai-compatible", default: true });
    assert.equal(judges.length, 3);
    assert.equal((await ask("criteria")).criteria[0].name, "helpfulness");
    const { examples } = await ask("examples");
    assert.ok(examples.length > 0);
    for (const { name, mode } of examples) {
      const { job } = await ask("examples/{name}", undefined, `examples/${name}`);
      const found = await ask("datasets/validate", job);
      assert.deepEqual([found.valid, found.mode], [true, mode], name);
    }
  });
});
