import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, useJudge } from "../support/judging";

const KEY = "sk-test-0123456789abcdef";

/** Keeps the made-up names on this machine, and away from any name server. */
const HOSTS = `const dns = require("node:dns");
const { lookup } = dns;
dns.lookup = (_name, ...rest) => lookup("127.0.0.1", ...rest);`;

describe("the command's proxy", () => {
  const bench = useJudge();
  let proxy, host, seen;

  // It answers by itself, opens no tunnel, and forwards nothing.
  beforeEach(async () => {
    seen = [];
    proxy = createServer((request, response) => {
      seen.push(request);
      const content = scores({ criteria: ["tone"] }, 10);
      response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
    }).on("connect", (request, socket) => {
      seen.push(request);
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    host = `127.0.0.1:${proxy.address().port}`;
  });
  afterEach(() => proxy.close());

  const address = (scheme = "http", name = "judge.test") =>
    `${scheme}://${name}:${new URL(bench.server.baseUrl).port}/v1`;

  async function run(baseUrl, variables, files = {}) {
    const cwd = scratchFolder({
      "rows.jsonl": jsonl(numberedRows(1)),
      "hosts.cjs": HOSTS,
      ...files,
    });
    const preload = `--require ${JSON.stringify(join(cwd, "hosts.cjs"))}`;
    const env = { OPENAI_API_KEY: KEY, NODE_OPTIONS: preload, ...variables };
    const flags = ["--judge", "openai:m", "--base-url", baseUrl, "--criteria", "tone"];
    const result = await judgelens(["run", "rows.jsonl", ...flags], { cwd, env });
    return { ...result, route: [result.code, seen.length, bench.server.requests.length] };
  }

  it("carries a plain request, with its login, even when written without a scheme", async () => {
    const { route } = await run(address(), { HTTP_PROXY: `me:p%40ss@${host}` });
    assert.deepEqual(route, [0, 1, 0]);
    assert.equal(seen[0].url, `${address()}/chat/completions`);
    assert.equal(seen[0].headers["proxy-authorization"], `Basic ${btoa("me:p@ss")}`);
  });

  it("is asked for a tunnel for HTTPS, sees no key, and is named when it refuses", async () => {
    const { route, stderr } = await run(address("https"), { HTTPS_PROXY: `http://${host}` });
    assert.deepEqual(route, [1, 1, 0]);
    assert.deepEqual([seen[0].method, seen[0].url], ["CONNECT", new URL(address()).host]);
    assert.ok(!seen[0].rawHeaders.join().includes(KEY));
    assert.match(stderr, /proxy wants a login.*HTTPS_PROXY/);
  });

  it("is passed by for a domain in NO_PROXY", async () => {
    const { route } = await run(address(), { HTTP_PROXY: host, NO_PROXY: "other.example, .test" });
    assert.deepEqual(route, [0, 0, 1]);
  });

  for (const name of ["127.0.0.1", "localhost"]) {
    it(`is passed by for ${name}`, async () => {
      assert.deepEqual((await run(address("http", name), { HTTP_PROXY: host })).route, [0, 0, 1]);
    });
  }

  it("cannot be set by .env", async () => {
    const { route } = await run(address(), {}, { ".env": `HTTP_PROXY=http://${host}` });
    assert.deepEqual(route, [0, 0, 1]);
  });

  it("stops the run when it is no address, and its password is not shown", async () => {
    const { route, stdout, stderr } = await run(address(), { HTTP_PROXY: "http://me:hunter2@" });
    assert.deepEqual(route, [1, 0, 0]);
    assert.match(stderr, /HTTP_PROXY is not the address/);
    assert.doesNotMatch(stdout + stderr, /hunter2/);
  });
});
