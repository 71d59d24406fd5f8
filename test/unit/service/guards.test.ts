import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { judgelens } from "../../harness/command";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { type Answer, rowsAbout, startService, type TestService } from "../../harness/service";

const row = { input: "A private question", output: "A private answer" };

function assertRefused({ status, json, headers, text }: Answer, expected: number, code: string) {
  assert.deepEqual([status, json?.error?.code], [expected, code], text);
  assert.deepEqual(Object.keys(json.error), ["code", "message", "requestId"]);
  assert.equal(json.error.requestId, headers["x-request-id"]);
}

describe("the service's guards", () => {
  let model: ModelServer;
  let service: TestService;
  const key = "first-secret";
  const env = {
    JUDGELENS_API_KEYS: `${key}, hasty-secret,thrifty-secret`,
    JUDGELENS_ADMIN_KEYS: "admin-secret",
  };
  const flags = "--max-body 20000 --max-rows 10 --rate-limit 80 --call-quota 4".split(" ");

  const evaluate = (body: unknown, headers?: Record<string, string>) =>
    service.call("evaluate/pointwise", { key, body, headers });

  function raw(text: string): Promise<string> {
    const socket = connect(service.port, "127.0.0.1");
    socket.write(text);
    return readText(socket);
  }

  before(async () => {
    model = await startModelServer();
    service = await startService(model, flags, { env });
  });
  after(async () => {
    await service.stop();
    await model.close();
  });

  it("refuse to listen beyond loopback without keys, and to share a store", async () => {
    const { cwd } = service;
    const open = await judgelens(["serve", "--port", "0", "--host", "0.0.0.0"], { cwd });
    assert.equal(open.code, 2);
    assert.match(open.stderr, /needs keys\. Set JUDGELENS_API_KEYS/);
    await assert.rejects(startService(model, [], { cwd }), /Another service is using/);
  });

  it("want a key before the body comes, and an admin key to delete", async () => {
    assert.equal((await service.call("/health")).json.status, "ok");
    for (const wrong of [undefined, "first-secre", `${key}s`]) {
      assertRefused(await service.call("runs", { key: wrong }), 401, "unauthorized");
    }
    const head = "Host: localhost\r\nConnection: close\r\nContent-Length: 500";
    assert.match(await raw(`POST /api/v1/jobs HTTP/1.1\r\n${head}\r\n\r\n`), /^HTTP\/1.1 401/);
    assertRefused(await service.call("runs/latest", { key, method: "DELETE" }), 403, "forbidden");
  });

  it("turn web pages away", async () => {
    assertRefused(await evaluate(row, { host: "127.0.0.1.example" }), 403, "bad-host");
    assertRefused(await evaluate(row, { origin: "null" }), 403, "bad-origin");
    assertRefused(await evaluate(row, { "sec-fetch-site": "cross-site" }), 403, "bad-origin");
    assertRefused(await evaluate(row, { "content-type": "text/plain" }), 415, "not-json");
    assert.equal(model.requests.length, 0);
  });

  it("give every refusal the same envelope", async () => {
    assertRefused(await service.call("nothing", { key }), 404, "not-found");
    assertRefused(await service.call("runs/%zz", { key }), 400, "invalid-request");
    assertRefused(await service.call("runs?limit=0", { key }), 400, "invalid-request");
    assertRefused(await evaluate("{"), 400, "bad-json");
    assertRefused(await evaluate("[".repeat(5000) + "]".repeat(5000)), 400, "bad-json");
    assertRefused(await evaluate(""), 400, "invalid-request");
    assert.equal((await evaluate({ input: "Why?" })).json.error.message, "output is missing.");
    assertRefused(await evaluate({ ...row, output: "x".repeat(20_000) }), 413, "too-large");
    const many = { rows: rowsAbout("Many", 11) };
    assertRefused(await service.call("jobs", { key, body: many }), 413, "too-large");
    assertRefused(await service.call("jobs", { key, body: { rows: [] } }), 400, "invalid-request");
    assert.match(await raw("Hello\r\n\r\n"), /^HTTP\/1.1 400[^]*"requestId"/);
  });

  it("take no address, path, template or command from a request", async () => {
    const file = join(service.cwd, "notes.json");
    writeFileSync(file, '{"type":"object"}');
    const marker = join(service.cwd, "marker");
    const write = `require("fs").writeFileSync(${JSON.stringify(marker)}, "")`;
    writeFileSync(join(service.cwd, "mark.cjs"), `${write}; module.exports = () => true;`);
    const settings = [
      { baseUrl: model.baseUrl },
      { judge: "openai-compatible:unlisted" },
      { judge: { model: "openai-compatible:judge", baseUrl: model.baseUrl } },
      { fallback: ["openai-compatible:unlisted"] },
      { embeddings: "openai-compatible:unlisted" },
      { prompt: file },
      { dataset: file },
      { name: "../notes" },
      { target: { command: [process.execPath, "-e", write] } },
      { checks: [{ script: "mark.cjs" }] },
      { checks: [{ script: "mark.cjs" }], allowCode: true },
      { budget: { calls: 1000 } },
      { checks: [{ jsonSchema: { $ref: `${model.baseUrl}/schema` } }] },
      { checks: [{ jsonSchema: { $ref: `file://${file}` } }] },
      { checks: [{ jsonSchema: { $id: "a*/ /*b" } }] },
    ];
    for (const setting of settings) {
      assertRefused(await evaluate({ ...row, ...setting }), 400, "invalid-request");
      const body = { rows: [row], ...setting };
      assertRefused(await service.call("jobs", { key, body }), 400, "invalid-request");
    }
    for (const kind of ["runs", "jobs", "examples"]) {
      assertRefused(await service.call(`${kind}/..%2F..%2Fnotes.json`, { key }), 404, "not-found");
    }
    assert.equal(model.requests.length, 0);

    const output = `{{ 6 * 7 }} file://${file}`;
    const rows = [{ ...row, output, target: { command: [process.execPath, "-e", write] } }];
    const { json } = await service.call("jobs", { key, body: { rows } });
    assert.equal((await service.ended(json.id, key)).state, "complete");
    assert.ok(model.requests[0].text.includes(output));
    assert.ok(!existsSync(marker));
  });

  it("limit the rate of each key apart", async () => {
    const hasty = () => service.call("criteria", { key: "hasty-secret" });
    for (let sent = 0; sent < 80; sent++) assert.equal((await hasty()).status, 200);
    const refused = await hasty();
    assertRefused(refused, 429, "rate-limit");
    assert.ok(Number(refused.headers["retry-after"]) > 0);
    assert.equal((await service.call("criteria", { key: "admin-secret" })).status, 200);
  });

  it("count a key's real calls, jobs and repairs too, across a restart, and log no secret", async () => {
    const thrifty = (path: string, body?: unknown) =>
      service.call(path, { key: "thrifty-secret", body });
    const before = model.requests.length;
    model.respond = (request) =>
      model.requests.length === before + 1 ? "Not JSON." : scores(request, 8);
    await thrifty("evaluate/pointwise", row);
    assert.equal((await thrifty("providers")).json.quota.used, 2);
    const { json } = await thrifty("jobs", { rows: rowsAbout("Quota", 5) });
    const { state, error, done } = await service.ended(json.id, "thrifty-secret");
    assert.deepEqual([state, error.code, done], ["failed", "call-quota", 2]);
    assertRefused(await service.call(`jobs/${json.id}`, { key }), 404, "not-found");

    const { stderr } = await service.stop("SIGKILL");
    assert.match(stderr, /"route":"\/api\/v1\/evaluate\/pointwise","status":200/);
    assert.doesNotMatch(stderr, /secret|private|notes/);
    service = await startService(model, flags, { env, cwd: service.cwd });
    const refused = await thrifty("evaluate/pointwise", { ...row, output: "Another" });
    assertRefused(refused, 429, "call-quota");
    assert.ok(Number(refused.headers["retry-after"]) > 0);
    assertRefused(await thrifty("jobs", { rows: [row] }), 429, "call-quota");
    assert.equal((await thrifty("evaluate/pointwise", row)).json.summary.cachedCalls, 1);
    assert.equal(model.requests.length - before, 4);
  });

  it("accept no job that cannot be stored, and name no path", async () => {
    const orders = join(service.cwd, ".judgelens/service/v1/orders");
    rmSync(orders, { recursive: true });
    writeFileSync(orders, "");
    const answer = await service.call("jobs", { key, body: { rows: [row] } });
    assertRefused(answer, 500, "internal");
    assert.ok(!answer.text.includes(service.cwd));
  });
});
