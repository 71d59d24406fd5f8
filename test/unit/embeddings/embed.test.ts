import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Workspace } from "../../../src/app/workspace/workspace";
import { scratchFolder } from "../../harness/scratch";
import { inTurn, useJudge } from "../support/judging";
import { embedWith } from "./embed-with";

/** A text's vector is its length, then 1. They come last first, as the API allows. */
function lengths({ body }) {
  const data = body.input.map((text, index) => ({ index, embedding: [text.length, 1] }));
  return { body: { data: data.reverse(), usage: { prompt_tokens: 1000 } } };
}

function refusal(status, message) {
  return { status, headers: { "retry-after-ms": "1" }, body: { error: { message } } };
}

const numbered = (count) => Array.from({ length: count }, (_, n) => `text ${n}`);

describe("embeddings", () => {
  const bench = useJudge();
  beforeEach(() => (bench.server.respond = lengths));

  const sent = () => bench.server.requests.map(({ body }) => body.input as string[]);

  async function embed(texts, { spec = {}, lists = [texts], ...options } = {}) {
    const { results, fault } = await embedWith(
      { model: "openai-compatible:e", baseUrl: bench.server.baseUrl, ...spec },
      lists,
      { workspace: bench.workspace, ...options },
    );
    return { got: results.flat().map(({ vector, error }) => vector?.[0] ?? error.code), fault };
  }

  it("are matched by index, with duplicates sent once and empty texts never", async () => {
    const { got } = await embed(["a", "", "bbb", "a", " \n", "cc"]);
    assert.deepEqual(got, [1, "empty-text", 3, 1, "empty-text", 2]);
    assert.deepEqual(sent(), [["a", "bbb", "cc"]]);
  });

  it("share a text that is already on its way", async () => {
    const { got } = await embed([], {
      lists: [
        ["a", "bb"],
        ["bb", "ccc"],
      ],
    });
    assert.deepEqual(
      [got, sent().flat().sort()],
      [
        [1, 2, 2, 3],
        ["a", "bb", "ccc"],
      ],
    );
  });

  it("stay within OpenAI's limits for one request", async () => {
    const texts = [...numbered(2100), ...numbered(60).map((text) => text + "語".repeat(2500))];
    assert.deepEqual(
      (await embed(texts)).got,
      texts.map((text) => text.length),
    );
    for (const batch of sent()) {
      assert.ok(batch.length <= 2048 && Buffer.byteLength(batch.join("")) <= 300_000);
    }
    assert.ok(sent().length < 30);
  });

  it("are bought once for each model and parameters, and outlive a torn line", async () => {
    await embed(["a"]);
    const folder = join(bench.workspace.store, "cache", "embeddings", "v1");
    const file = join(folder, readdirSync(folder)[0]);
    // 1.0 is 00 00 80 3f as a little-endian float.
    assert.equal(JSON.parse(readFileSync(file, "utf8")).vector, "AACAPwAAgD8=");
    appendFileSync(file, '{"key":"');

    assert.deepEqual((await embed(["a", "bb"])).got, [1, 2]);
    await embed(["a"], { spec: { params: { dimensions: 2 } } });
    await embed(["a"], { spec: { model: "openai-compatible:other" } });
    assert.deepEqual(sent(), [["a"], ["bb"], ["a"], ["a"]]);
  });

  it("fail only the text that is too long", async () => {
    bench.server.respond = (request) =>
      request.body.input.includes("long")
        ? refusal(400, "This model's maximum context length is 8192 tokens")
        : lengths(request);
    assert.deepEqual((await embed(["a", "bb", "long", "ccc"])).got, [1, 2, "too-long", 3]);
  });

  it("retry a passing fault", async () => {
    bench.server.respond = inTurn(refusal(429, "Slow down"), lengths);
    assert.deepEqual([(await embed(["a"])).got, sent().length], [[1], 2]);
  });

  for (const [fault, second] of Object.entries({
    "too few vectors": [],
    "an index given twice": [{ index: 0, embedding: [1, 2] }],
    "vectors of two lengths": [{ index: 1, embedding: [1] }],
    "a vector of zeros": [{ index: 1, embedding: [0, 0] }],
    "a null": [{ index: 1, embedding: [1, null] }],
    "a number out of range": [{ index: 1, embedding: [1, 1e300] }],
  })) {
    it(`neither give nor keep an answer with ${fault}`, async () => {
      const data = [{ index: 0, embedding: [9, 9] }, ...second];
      bench.server.respond = inTurn({ body: { data } }, lengths);
      assert.deepEqual((await embed(["a", "bb"], { suite: { retries: 0 } })).got, [
        "server",
        "server",
      ]);
      assert.deepEqual((await embed(["a", "bb"])).got, [1, 2]);
    });
  }

  it("stop the run at a bad key", async () => {
    bench.server.respond = () => refusal(401, "Bad key");
    const { got, fault } = await embed(numbered(1000), { suite: { concurrency: 1 } });
    assert.deepEqual([fault.code, [...new Set(got)]], ["auth", ["halted"]]);
    assert.ok(sent().length <= 2);
  });

  it("stop at a budget, and resume", async () => {
    const texts = numbered(300);
    const { fault } = await embed(texts, { suite: { budget: { calls: 1 } } });
    assert.deepEqual([fault.code, sent().length], ["budget", 1]);
    assert.deepEqual(
      (await embed(texts)).got,
      texts.map((text) => text.length),
    );
    assert.equal(sent().flat().length, 300);
  });

  it("stop the run when the cache cannot be written", async () => {
    const workspace = new Workspace(scratchFolder({ ".judgelens/cache": "in the way" }));
    const { got, fault } = await embed(["a"], { workspace });
    assert.deepEqual([got, fault.code], [[1], "storage"]);
  });

  it("send a key in each provider's own header", async () => {
    await embed(["a"], { spec: { model: "openai:e" }, key: "one" });
    await embed(["a"], { spec: { model: "azure:e" }, key: "two" });
    const [openai, azure] = bench.server.requests;
    assert.deepEqual([openai.url, openai.headers.authorization], ["/v1/embeddings", "Bearer one"]);
    assert.deepEqual([azure.headers["api-key"], azure.headers.authorization], ["two", undefined]);
  });

  it("take Azure's older route for a dated version", async () => {
    const baseUrl = `${new URL(bench.server.baseUrl).origin}?api-version=2024-10-21`;
    await embed(["a"], { spec: { model: "azure:e", baseUrl } });
    const [{ url, body }] = bench.server.requests;
    assert.equal(url, "/openai/deployments/e/embeddings?api-version=2024-10-21");
    assert.deepEqual(body, { model: "e", input: ["a"] });
  });

  it("tell Ollama not to truncate", async () => {
    bench.server.respond = () => ({ body: { embeddings: [[7, 1]] } });
    const spec = { model: "ollama:e", baseUrl: new URL(bench.server.baseUrl).origin };
    assert.deepEqual((await embed(["a"], { spec })).got, [7]);
    const [{ url, body }] = bench.server.requests;
    assert.deepEqual([url, body.truncate], ["/api/embed", false]);
  });

  it("say which providers have them", async () => {
    await assert.rejects(embed(["a"], { spec: { model: "anthropic:e" } }), /openai.*ollama/);
  });
});
