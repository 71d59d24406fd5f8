import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, useJudge } from "../support/judging";

const KEY = "sk-test-0123456789abcdef";

describe("the command's keys", () => {
  const bench = useJudge();

  async function run(suite, ...flags) {
    const cwd = scratchFolder({ "rows.jsonl": jsonl(numberedRows(1)), "rows.judge.yaml": suite });
    const env = { OPENAI_API_KEY: KEY, OTHER_SECRET: KEY };
    const result = await judgelens(["run", "rows.jsonl", ...flags], { cwd, env });
    return { ...result, cwd, sent: bench.server.requests.at(-1)?.headers.authorization };
  }

  it("sends the key to an address that the user typed", async () => {
    const { sent } = await run("judge: openai:m", "--base-url", bench.server.baseUrl);
    assert.equal(sent, `Bearer ${KEY}`);
  });

  it("never sends OpenAI's key to a compatible server", async () => {
    const result = await run("judge: openai-compatible:m", "--base-url", bench.server.baseUrl);
    assert.deepEqual([result.code, result.sent], [0, undefined]);
  });

  it("withholds it from a suite's address until that origin is approved", async () => {
    const { origin } = new URL(bench.server.baseUrl);
    const suite = `judge: openai:m\nbaseUrl: ${bench.server.baseUrl}`;
    const withheld = await run(suite);
    assert.equal(withheld.sent, undefined);
    assert.ok(withheld.stderr.includes(`--allow-origin ${origin}`));
    assert.equal((await run(suite, "--allow-origin", origin)).sent, `Bearer ${KEY}`);
  });

  it("withholds a variable that the suite picked, even from a typed address", async () => {
    const suite = "judge: { model: 'openai-compatible:m', apiKeyEnv: OTHER_SECRET }";
    const result = await run(suite, "--base-url", bench.server.baseUrl);
    assert.deepEqual([result.code, result.sent], [0, undefined]);

    const { baseUrl } = bench.server;
    const allowed = (approval) => run(suite, "--base-url", baseUrl, "--allow-origin", approval);
    assert.equal((await allowed(baseUrl)).sent, undefined);
    assert.equal((await allowed(`OTHER_SECRET=${baseUrl}`)).sent, `Bearer ${KEY}`);
  });

  it("gives a suite's fallback no key for an address that was typed for the judge", async () => {
    const { baseUrl } = bench.server;
    bench.server.respond = ({ body }) => ({ status: body.model === "m" ? 422 : 401 });
    const suite = `judge: openai-compatible:m\nfallback: [{ model: "openai:x", baseUrl: "${baseUrl}" }]`;
    const { sent, stderr } = await run(suite, "--base-url", baseUrl);
    assert.deepEqual([bench.server.requests.at(-1).body.model, sent], ["x", undefined]);
    assert.match(stderr, /--allow-origin OPENAI_API_KEY=/);
  });

  it("hides even a short key that the server echoes in an error", async () => {
    bench.server.respond = ({ headers }) => ({
      status: 401,
      body: { error: headers.authorization },
    });
    const cwd = scratchFolder({ "rows.jsonl": jsonl(numberedRows(1)) });
    const args = ["run", "rows.jsonl", "--judge", "openai:m", "--base-url", bench.server.baseUrl];
    const { stderr } = await judgelens(args, { cwd, env: { OPENAI_API_KEY: "sk-1234" } });
    assert.match(stderr, /Bearer \[key\]/);
  });

  it("follows no redirect", async () => {
    bench.server.respond = () => ({ status: 307, headers: { location: "/elsewhere" } });
    const { code } = await run("judge: openai:m", "--base-url", bench.server.baseUrl);
    assert.deepEqual([code, bench.server.requests.length], [1, 1]);
  });

  it("writes and prints no key, even when the server echoes it", async () => {
    bench.server.respond = () => ({ status: 401, body: { error: { message: `Bad key ${KEY}` } } });
    const flags = ["--base-url", bench.server.baseUrl, "--json"];
    const { code, stdout, stderr, cwd } = await run("judge: openai:m", ...flags);
    assert.equal(code, 1);
    assert.match(stderr, /Bad key \[key\]/);
    const written = readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
    assert.ok(![stdout, stderr, ...written].join().includes(KEY));
  });
});
