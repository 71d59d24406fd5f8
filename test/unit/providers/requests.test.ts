import assert from "node:assert/strict";
import { keyNeed } from "../../../src/app/models/connect";
import { KEY, MESSAGES, replies, SCHEMA, useSimulation } from "./simulation";

const response_format = {
  type: "json_schema",
  json_schema: { name: "judgment", strict: true, schema: SCHEMA },
};
const REPAIR = [
  ...MESSAGES,
  { role: "assistant", content: "Hm" },
  { role: "user", content: "Again" },
];

describe("the request to each API", () => {
  const bench = useSimulation();

  for (const [provider, limit, header, value] of [
    ["openai", "max_completion_tokens", "authorization", `Bearer ${KEY}`],
    ["groq", "max_completion_tokens", "authorization", `Bearer ${KEY}`],
    ["openai-compatible", "max_tokens", "authorization", `Bearer ${KEY}`],
    ["azure", "max_completion_tokens", "api-key", KEY],
  ]) {
    it(`is a chat completion without temperature for ${provider}`, async () => {
      await bench.call(`${provider}:m`, replies.openai(), { maxTokens: 50 });
      const { body, headers } = bench.sent();
      assert.deepEqual(body, { model: "m", messages: MESSAGES, response_format, [limit]: 50 });
      assert.equal(headers[header], value);
    });
  }

  it("gives Groq's reasoning models room to think, under the same cache key", async () => {
    const model = "groq:openai/gpt-oss-20b";
    for (const spec of [{}, { maxTokens: 50 }, { params: { max_completion_tokens: 60 } }]) {
      await bench.call(model, replies.openai(), spec);
    }
    await bench.call("groq:m", replies.openai());
    assert.deepEqual(
      bench.bodies().map((body) => body.max_completion_tokens),
      [4096, 50, 60, undefined],
    );
    assert.deepEqual((await bench.connect(model)).identity.params, {});
  });

  it("gives Anthropic its system prompt apart, a limit and a schema without bounds", async () => {
    const schema = { type: "object", properties: { minimum: { type: "number", minimum: 1 } } };
    const params = { output_config: { effort: "low" } };
    await bench.call("anthropic:m", replies.anthropic(), { schema, params, messages: REPAIR });
    const { body, headers } = bench.sent();
    const plain = { type: "object", properties: { minimum: { type: "number" } } };
    assert.deepEqual(body, {
      model: "m",
      max_tokens: 8192,
      system: "Judge.",
      messages: REPAIR.slice(1),
      output_config: { effort: "low", format: { type: "json_schema", schema: plain } },
    });
    assert.deepEqual([headers["x-api-key"], headers["anthropic-version"]], [KEY, "2023-06-01"]);
  });

  it("gives Gemini its settings under generationConfig, however they were written", async () => {
    const params = { temperature: 0, generationConfig: { topK: 2 }, safetySettings: [] };
    await bench.call("gemini:m", replies.gemini(), { params, maxTokens: 50, messages: REPAIR });
    assert.deepEqual(bench.sent().body, {
      systemInstruction: { parts: [{ text: "Judge." }] },
      contents: [
        { role: "user", parts: [{ text: "The row." }] },
        { role: "model", parts: [{ text: "Hm" }] },
        { role: "user", parts: [{ text: "Again" }] },
      ],
      safetySettings: [],
      generationConfig: {
        responseMimeType: "application/json",
        responseJsonSchema: SCHEMA,
        temperature: 0,
        topK: 2,
        maxOutputTokens: 50,
      },
    });
    assert.equal(bench.sent().headers["x-goog-api-key"], KEY);
  });

  it("tells Ollama not to stream or truncate", async () => {
    const params = { temperature: 0, think: false, options: { seed: 1 } };
    await bench.call("ollama:m:1b", replies.ollama(), { params, maxTokens: 50 });
    assert.deepEqual(bench.sent().body, {
      model: "m:1b",
      messages: MESSAGES,
      format: SCHEMA,
      stream: false,
      truncate: false,
      shift: false,
      think: false,
      options: { num_ctx: 8192, num_predict: 50, temperature: 0, seed: 1 },
    });
  });

  it("leaves out a field that params set to null", async () => {
    const params = { response_format: null, max_tokens: null, seed: null };
    await bench.call("openai-compatible:m", replies.openai(), { params, maxTokens: 50 });
    assert.deepEqual(bench.sent().body, {
      model: "m",
      messages: MESSAGES,
      max_completion_tokens: 50,
    });
  });

  it("lets params replace the schema mode", async () => {
    const params = { response_format: { type: "json_object" } };
    await bench.call("openai:m", replies.openai(), { params });
    assert.deepEqual(bench.sent().body.response_format, { type: "json_object" });
  });

  const deployment = "/openai/deployments/m/chat/completions";
  for (const [provider, paths, url] of [
    ["openai", ["", "/v1/", "/v1/chat/completions"], "/v1/chat/completions"],
    ["groq", ["", "/openai", "/openai/v1"], "/openai/v1/chat/completions"],
    ["anthropic", ["", "/v1", "/v1/messages"], "/v1/messages"],
    ["gemini", ["", "/v1beta"], "/v1beta/models/m:generateContent"],
    ["ollama", ["", "/v1", "/api", "/api/chat"], "/api/chat"],
    ["azure", ["", "/openai", "/openai/v1/"], "/openai/v1/chat/completions"],
    ["azure", ["/openai/deployments/m"], `${deployment}?api-version=2024-10-21`],
    ["azure", [`${deployment}?api-version=2025-01-01`], `${deployment}?api-version=2025-01-01`],
  ]) {
    it(`goes to ${url} for ${provider}, from each way of writing the address`, async () => {
      const answer = (replies[provider] ?? replies.openai)();
      for (const path of paths) await bench.call(`${provider}:m`, answer, { path });
      assert.deepEqual(
        bench.server.requests.map((request) => request.url),
        paths.map(() => url),
      );
    });
  }

  it("moves Azure's api-version from params to the query", async () => {
    await bench.call("azure:m", replies.openai(), { params: { "api-version": "2025-01-01" } });
    assert.equal(bench.sent().url, `${deployment}?api-version=2025-01-01`);
    assert.equal("api-version" in bench.sent().body, false);
  });

  it("gives Azure an Entra token as a bearer", async () => {
    await bench.call("azure:m", replies.openai(), { key: "eyJhbGc.eyJzdWI.c2ln" });
    const { authorization, "api-key": apiKey } = bench.sent().headers;
    assert.deepEqual([authorization, apiKey], ["Bearer eyJhbGc.eyJzdWI.c2ln", undefined]);
  });

  it("refuses any other query in an address", async () => {
    await assert.rejects(bench.connect("azure:m", { path: "?api-key=abc" }), /login or a query/);
  });

  it("trusts no Azure resource by its name, and no lookalike of a provider", () => {
    const azure = keyNeed({ model: "azure:m", baseUrl: "https://any.openai.azure.com" });
    assert.deepEqual([azure.required, azure.official], [true, false]);
    assert.equal(
      keyNeed({ model: "groq:m", baseUrl: "https://api.groq.com.example" }).official,
      false,
    );
    assert.equal(keyNeed({ model: "groq:m" }).official, true);
  });

  it("says what to use for an editor's model outside the editor", async () => {
    await assert.rejects(bench.connect("vscode:m"), {
      name: "JudgeLensError",
      message: /only inside the editor.*ollama:/,
    });
  });
});
