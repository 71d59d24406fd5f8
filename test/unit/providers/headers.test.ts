import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { planCi } from "../../../src/app/ci/set-up-ci";
import { connect, connectEmbeddings } from "../../../src/app/models/connect";
import { checkModel } from "../../../src/app/models/health";
import { checkSuite } from "../../../src/core/suite/check-suite";
import { resolveJudges } from "../../../src/core/suite/resolve-judges";
import { ProgramKeys } from "../../../src/library/keys";
import { datasetBody, evaluationBody } from "../../../src/server/request-schemas";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, rowNumber } from "../support/judging";
import { fault, KEY, replies, useSimulation } from "./simulation";

const WRITTEN = "wrkspc_written_out";
const TOKEN = "gateway-token-0123456789";
const VARIABLE = "JUDGELENS_TEST_GATEWAY";
const headers = { "X-Team": WRITTEN, "gateway-auth": { env: VARIABLE } };

describe("extra headers", () => {
  const bench = useSimulation();
  const sentHeaders = () =>
    bench.server.requests.map((request) => [
      request.headers["x-team"],
      request.headers["gateway-auth"],
    ]);
  beforeEach(() => (process.env[VARIABLE] = `Bearer ${TOKEN}`));
  afterEach(() => delete process.env[VARIABLE]);

  it("go with every kind of request, beside the key", async () => {
    const connection = { key: async ({ header }) => (header ? `Bearer ${TOKEN}` : KEY) };
    const spec = (provider) => ({ model: `${provider}:m`, baseUrl: bench.origin(), headers });
    const { signal } = new AbortController();
    for (const [provider, answer] of Object.entries(replies)) {
      bench.server.respond = () => answer();
      const model = await connect(spec(provider), connection);
      await model.complete({ messages: [{ role: "user", content: "Hi" }] }, { signal });
      assert.ok(JSON.stringify(bench.sent().headers).includes(KEY), provider);
    }
    bench.server.respond = () => ({ body: { data: [{ id: "m", index: 0, embedding: [1] }] } });
    await (await connectEmbeddings(spec("openai"), connection)).embed(["a"], signal);
    await checkModel(spec("openai"), connection);
    const count = Object.keys(replies).length + 2;
    assert.deepEqual(sentHeaders(), Array(count).fill([WRITTEN, `Bearer ${TOKEN}`]));
  });

  it("need approval if they are secret, and reach no file or output", async () => {
    bench.server.respond = (request) => {
      if (request.body.model === "t") return `Row ${rowNumber(request)}`;
      if (rowNumber(request) === 0) return scores(request, 9, `You sent ${TOKEN}.`);
      return fault(400, { message: `Bad ${WRITTEN} with ${TOKEN}` });
    };
    const model = (name) => ({ model: `openai-compatible:${name}`, headers });
    const { baseUrl } = bench.server;
    const suite = { baseUrl, judge: model("j"), target: model("t"), fallback: [model("f")] };
    const cwd = scratchFolder({
      "rows.jsonl": jsonl(numberedRows(2)),
      "rows.judge.yaml": JSON.stringify(suite),
    });
    const run = (...flags) => judgelens(flags, { cwd, env: { [VARIABLE]: `Bearer ${TOKEN}` } });

    const refused = await run(
      "run",
      "rows.jsonl",
      "--base-url",
      baseUrl,
      "--allow-origin",
      baseUrl,
    );
    const approval = `${VARIABLE}=${bench.origin()}`;
    assert.ok(refused.stderr.includes(`--allow-origin ${approval}`), refused.stderr);
    assert.deepEqual(sentHeaders(), []);

    const flags = ["rows.jsonl", "--allow-origin", approval, "--json"];
    const { stdout, stderr } = await run("run", ...flags, "--export", "report.md");
    assert.deepEqual(sentHeaders(), Array(5).fill([WRITTEN, `Bearer ${TOKEN}`]));
    assert.match(stdout, /Bad \[key\] with \[key\]/);
    const stored = readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== "rows.judge.yaml")
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
    const all = [stdout, stderr, ...stored].join();
    assert.deepEqual(
      [WRITTEN, TOKEN, "x-team"].map((text) => all.includes(text)),
      [false, false, true],
    );
  });

  it("are in the cache key if they are written out, and not if they are secret", async () => {
    const identity = async (given, secret = TOKEN) => {
      const spec = { model: "openai:m", baseUrl: bench.origin(), headers: given };
      return JSON.stringify((await connect(spec, { key: async () => secret })).identity);
    };
    assert.equal(
      await identity({ "a-b": { env: VARIABLE } }, "another"),
      await identity(undefined),
    );
    assert.equal(await identity({ "A-B": "one" }), await identity({ "a-b": "one" }));
    assert.notEqual(await identity({ "a-b": "one" }), await identity({ "a-b": "two" }));
  });

  it("are secret in the library only where the program itself sends them", async () => {
    const judge = { model: "openai-compatible:m", baseUrl: bench.server.baseUrl, headers };
    const keys = { [bench.origin()]: KEY };
    await assert.rejects(connect(judge, new ProgramKeys({}, { keys })), /only the suite asks/);
    const elsewhere = { ...judge, baseUrl: "https://gateway.example/v1" };
    await assert.rejects(connect(judge, new ProgramKeys({ judge: elsewhere })), /only the suite/);
    await checkModel(judge, new ProgramKeys({ judge }, { keys }));
    assert.deepEqual(sentHeaders(), [[WRITTEN, `Bearer ${TOKEN}`]]);
  });

  it("of a program never go to a suite's address, nor a suite's to another provider", () => {
    const own = { model: "openai-compatible:m", headers };
    const suite = { baseUrl: bench.server.baseUrl };
    for (const overrides of [{ judge: own }, { fallback: [own] }, { embeddings: own }]) {
      assert.throws(() => resolveJudges({ suite, overrides }), /only the suite names/);
      resolveJudges({ suite, overrides: { ...overrides, ...suite } });
    }
    const judged = (judge) => resolveJudges({ suite: { judge: own }, overrides: { judge } }).judge;
    assert.deepEqual(Object.keys(judged("openai-compatible:n").headers), [
      "x-team",
      "gateway-auth",
    ]);
    assert.equal(judged("openai:m").headers, undefined);
  });

  for (const [given, expected] of [
    [{ [`x-team: ${WRITTEN}`]: "a" }, /no header can have/],
    [{ "x-team": `${WRITTEN}\r\nhost: a` }, /one line of ASCII/],
    [{ "x-team": " " }, /not empty/],
    [{ "x-team": 7 }, /in quotes/],
    [{ "x-team": "${TEAM}" }, /not filled in/],
    [{ "x-team": { env: `${WRITTEN}!` } }, /must name a variable/],
    [{ "x-team": "a", "X-Team": "b" }, /twice/],
    [{ Host: { env: VARIABLE } }, /set by JudgeLens/],
    [{ Authorization: WRITTEN }, /holds a secret/],
    [{ "x-gateway-custom-host": WRITTEN }, /another address/],
    [{ "x-gateway-config": `{"to":"https://${WRITTEN}.example"}` }, /another address/],
  ] as const) {
    it(`are refused, without their value, as ${JSON.stringify(given)}`, () => {
      const { mistakes } = checkSuite({ judge: { model: "openai:m", headers: given } });
      assert.match(mistakes[0].message, expected);
      assert.deepEqual(mistakes[0].path.slice(0, 2), ["judge", "headers"]);
      assert.ok(!JSON.stringify(mistakes).includes(WRITTEN));
    });
  }

  it("may name a referrer, but not a model that is not called over HTTP", async () => {
    const given = { "HTTP-Referer": "https://app.example" };
    assert.deepEqual(checkSuite({ judge: { model: "openai:m", headers: given } }).mistakes, []);
    await assert.rejects(bench.connect("vscode:m", { headers: given }), /takes no headers/);
  });

  it("cannot be set by a client of the REST service", () => {
    const judge = { model: "openai:m", headers };
    const row = { input: "a", output: "b" };
    assert.equal(evaluationBody("pointwise").safeParse(row).success, true);
    assert.equal(datasetBody.safeParse({ rows: [row] }).success, true);
    for (const more of [
      { headers },
      { judge },
      { target: judge },
      { fallback: [judge] },
      { embeddings: judge },
    ]) {
      assert.equal(evaluationBody("pointwise").safeParse({ ...row, ...more }).success, false);
      assert.equal(datasetBody.safeParse({ rows: [row], settings: more }).success, false);
    }
  });

  it("get their secret and its approval in a generated pipeline, as Bedrock gets its key", async () => {
    const baseUrl = "https://bedrock-runtime.eu-west-1.amazonaws.com";
    const folder = scratchFolder({
      ".git/HEAD": "ref: refs/heads/main\n",
      "rows.jsonl": jsonl(numberedRows(2)),
      "rows.judge.yaml": JSON.stringify({ judge: { model: "bedrock:m", baseUrl, headers } }),
    });
    const { text } = await planCi({
      system: "github",
      folder,
      install: "https://git.example/j.git#v1",
    });
    for (const part of [
      "secrets.AWS_BEARER_TOKEN_BEDROCK",
      `secrets.${VARIABLE}`,
      `${VARIABLE}=${baseUrl}`,
    ]) {
      assert.ok(text.includes(part), part);
    }
    assert.ok(!text.includes(WRITTEN));
  });

  it("are named when Anthropic asks for a workspace", async () => {
    const message =
      "This API key is not scoped to a workspace, so this request must include the anthropic-workspace-id header";
    const error = await bench.failure("anthropic:m", fault(400, { message }));
    assert.equal(error.remedy, "stop-run");
    assert.match(error.message, /headers: \{ anthropic-workspace-id: ID \}/);
  });
});
