import assert from "node:assert/strict";
import { checkModel, listModels } from "../../../src/app/models/health";
import { never } from "../support/judging";
import { fault, KEY, useSimulation } from "./simulation";

const connection = { key: async () => KEY };
const data = { data: [{ id: "m" }] };

describe("health checks", () => {
  const bench = useSimulation();
  const check = (model, signal = undefined) =>
    checkModel({ model, baseUrl: bench.origin() }, connection, signal);

  for (const [provider, url, body, listed] of [
    ["openai", "/v1/models", data, "m"],
    ["groq", "/openai/v1/models", data, "m"],
    ["anthropic", "/v1/models?limit=1000", data, "m"],
    ["gemini", "/v1beta/models?pageSize=1000", { models: [{ name: "models/m" }] }, "m"],
    ["ollama", "/api/tags", { models: [{ name: "m:latest" }] }, "m:latest"],
  ]) {
    it(`find a model of ${provider} in its list, and miss another`, async () => {
      bench.server.respond = (request) => (request.url === url ? { body } : fault(404, {}));
      assert.deepEqual(await listModels(provider, bench.origin(), connection), {
        models: [listed],
      });
      assert.equal((await check(`${provider}:m`)).ok, true);
      assert.ok(JSON.stringify(bench.sent().headers).includes(KEY));
      const missing = await check(`${provider}:other`);
      assert.equal(missing.code, "model-not-found");
      assert.ok(missing.message.endsWith(listed));
    });
  }

  it("accept an alias that Anthropic does not list", async () => {
    bench.server.respond = ({ url }) => ({ body: url === "/v1/models/alias" ? { id: "m" } : data });
    assert.equal((await check("anthropic:alias")).ok, true);
  });

  it("offer only chat models that are not retired, and say why another will not do", async () => {
    const chat = ["gpt-5.4-mini", "embedded-coder", "my-image-judge", "qwen2.5-instruct"];
    const others = [
      "text-embedding-3-small",
      "whisper-1",
      "tts-1-hd",
      "gpt-image-2",
      "gpt-realtime-2.1",
    ];
    const listed = [
      { id: "old", shutdown_date: "2020-03-01" },
      ...[...others, ...chat].map((id) => ({ id, shutdown_date: null })),
      { id: "ending", shutdown_date: "2999-01-14" },
    ];
    bench.server.respond = () => ({ body: { data: listed } });
    const usable = [...chat, "ending"];
    assert.deepEqual(await listModels("openai", bench.origin(), connection), { models: usable });
    assert.deepEqual(await check("openai:old"), {
      ok: false,
      code: "model-retired",
      message: `openai:old was retired on 2020-03-01. Use one that the server has: ${usable.join(", ")}`,
    });
    assert.equal((await check("openai:text-embedding-3-small")).code, "not-a-chat-model");
    const { ok, message } = await check("openai:ending");
    assert.equal(ok, true);
    assert.match(message, /retirement is announced for 2999-01-14/);
  });

  it("go by Anthropic's lifecycle, as a model can outlive its date", async () => {
    const due = { retires_at: "2020-03-01T00:00:00Z" };
    bench.server.respond = ({ url }) => ({
      body:
        url === "/v1/models/gone"
          ? { id: "gone", lifecycle: "retired", ...due }
          : { data: [{ id: "overdue", lifecycle: "deprecated", ...due }] },
    });
    assert.equal((await check("anthropic:gone")).code, "model-retired");
    assert.match((await check("anthropic:overdue")).message, /serves.*announced for 2020-03-01/);
  });

  it("go by what Gemini and Ollama say that a model does", async () => {
    const lists = {
      gemini: [
        { name: "models/a", supportedGenerationMethods: ["generateContent"] },
        { name: "models/b", supportedGenerationMethods: ["predict"] },
      ],
      ollama: [
        { name: "a", capabilities: ["completion"], details: { family: "llama" } },
        { name: "b", capabilities: ["embedding"] },
        { name: "c", details: { family: "nomic-bert" } },
      ],
    };
    for (const provider of ["gemini", "ollama"] as const) {
      bench.server.respond = () => ({ body: { models: lists[provider] } });
      assert.deepEqual(await listModels(provider, bench.origin(), connection), { models: ["a"] });
    }
  });

  it("admit that an Azure deployment cannot be checked", async () => {
    bench.server.respond = () => ({ body: data });
    assert.match((await check("azure:mine")).message, /Only a call can show/);
    assert.equal(bench.sent().url, "/openai/v1/models");
  });

  it("report a refused key without repeating it", async () => {
    bench.server.respond = () => fault(401, { message: `Bad key ${KEY}` });
    const { ok, code, message } = await check("openai:m");
    assert.deepEqual([ok, code, message.includes(KEY)], [false, "auth", false]);
  });

  it("report an address without a list", async () => {
    bench.server.respond = () => fault(404, {});
    assert.equal((await check("openai-compatible:m")).code, "no-model-list");
  });

  it("give up on a silent server when told to", async () => {
    const controller = new AbortController();
    bench.server.respond = () => {
      controller.abort();
      return never();
    };
    assert.equal((await check("ollama:m", controller.signal)).code, "timeout");
  });

  it("report a missing address, and pass the offline judge", async () => {
    assert.equal((await checkModel({ model: "azure:m" }, connection)).code, "setup");
    assert.equal((await checkModel({ model: "offline" }, connection)).ok, true);
  });
});
