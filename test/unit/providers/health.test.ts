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
