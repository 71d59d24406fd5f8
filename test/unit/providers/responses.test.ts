import assert from "node:assert/strict";
import { connectEmbeddings } from "../../../src/app/models/connect";
import { checkModel, listModels } from "../../../src/app/models/health";
import { numberedRows } from "../support/judging";
import {
  fault,
  freshModel,
  KEY,
  MESSAGES,
  replies,
  response,
  said,
  SCHEMA,
  useSimulation,
  VERDICT,
} from "./simulation";
import {
  answering,
  ask,
  CALLING_RESPONSE,
  PLACE,
  PNG,
  QUESTION,
  RESPONSE_ITEMS,
  TOOLS,
  withImage,
} from "./tool-talk";

const AT_RESPONSES = { path: "/v1/responses" };
const ONLY_RESPONSES = fault(404, {
  message: "This model is only supported in v1/responses and not in v1/chat/completions.",
  param: "model",
});
const NO_TOOLS_IN_CHAT = fault(400, {
  message:
    "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
  param: "reasoning_effort",
});

describe("the Responses API", () => {
  const bench = useSimulation();
  const urls = () => bench.server.requests.map(({ url }) => url);
  const call = (answer, spec = {}) =>
    bench.call(freshModel("openai"), answer, { ...AT_RESPONSES, ...spec });

  it("asks a judge with its schema, stores nothing, and counts the tokens", async () => {
    const usage = {
      input_tokens: 30,
      output_tokens: 12,
      input_tokens_details: { cached_tokens: 8 },
    };
    const output = [said("Let me see.", "commentary"), said(VERDICT, "final_answer")];
    const reply = await call(response({ output, usage }), { maxTokens: 50 });
    const { model: _, ...body } = bench.sent().body;
    assert.deepEqual(body, {
      input: MESSAGES,
      store: false,
      max_output_tokens: 50,
      text: { format: { type: "json_schema", name: "judgment", strict: true, schema: SCHEMA } },
    });
    assert.deepEqual(reply, {
      text: VERDICT,
      usage: { inputTokens: 30, outputTokens: 12, cacheReadTokens: 8 },
    });
  });

  it("writes a target's params in its own names", async () => {
    const params = {
      temperature: 0,
      max_tokens: 70,
      reasoning_effort: "low",
      reasoning: { summary: "auto" },
      verbosity: "low",
      response_format: { type: "json_object" },
    };
    await ask(bench, "openai:m", { messages: [QUESTION] }, response(), {
      ...AT_RESPONSES,
      params,
    });
    assert.deepEqual(bench.sent().body, {
      model: "m",
      input: [QUESTION],
      store: false,
      temperature: 0,
      max_output_tokens: 70,
      reasoning: { effort: "low", summary: "auto" },
      text: { format: { type: "json_object" }, verbosity: "low" },
    });
  });

  it("sends tools and images, and then the reasoning with the results", async () => {
    const send = (messages) =>
      ask(bench, "openai", { messages, tools: TOOLS }, CALLING_RESPONSE, AT_RESPONSES);
    const reply = await send([withImage()]);
    assert.equal(reply.thinking, "Look it up.");
    await send([withImage(), ...answering(reply)]);
    const { input, tools, include } = bench.sent().body;
    assert.deepEqual(include, ["reasoning.encrypted_content"]);
    assert.deepEqual(tools, [
      {
        type: "function",
        name: "tides",
        description: "Today's tides.",
        parameters: PLACE,
        strict: false,
      },
      { type: "function", name: "clock", parameters: null, strict: false },
    ]);
    assert.deepEqual(input, [
      {
        role: "user",
        content: [
          { type: "input_text", text: "Is this" },
          { type: "input_image", image_url: PNG, detail: "auto" },
          { type: "input_text", text: " Oban?" },
        ],
      },
      ...RESPONSE_ITEMS,
      { type: "function_call_output", call_id: "t1", output: "Result of tides" },
      { type: "function_call_output", call_id: "t2", output: "Result of clock" },
    ]);
  });

  it("sends back no id of an item that only the server could have stored", async () => {
    const output = [{ type: "reasoning", id: "rs_1", summary: [] }, RESPONSE_ITEMS[1]];
    const send = (messages) =>
      ask(bench, "openai", { messages, tools: TOOLS }, response({ output }), AT_RESPONSES);
    await send([QUESTION, ...answering(await send([QUESTION]))]);
    assert.deepEqual(bench.sent().body.input.slice(1, -1), [
      { type: "function_call", call_id: "t1", name: "tides", arguments: '{"port":"Oban"}' },
    ]);
  });

  const incomplete = (reason) => ({ status: "incomplete", incomplete_details: { reason } });
  const refusal = { type: "message", content: [{ type: "refusal", refusal: "I cannot." }] };
  for (const [code, remedy, body] of [
    ["cut-off", "fail-row", incomplete("max_output_tokens")],
    ["refused", "fail-row", incomplete("content_filter")],
    ["unfinished", "fail-row", incomplete("reasoning_deadline_exceeded")],
    ["unfinished", "fail-row", { status: "queued" }],
    ["refused", "fail-row", { output: [refusal] }],
    ["empty-reply", "fail-row", { output: [RESPONSE_ITEMS[0]] }],
    ["server", "retry", { status: "failed", error: { code: "server_error", message: "Oh." } }],
    ["refused", "fail-row", { status: "failed", error: { code: "bio_policy", message: "No." } }],
  ] as const) {
    it(`takes no verdict from ${JSON.stringify(body).slice(0, 90)}`, async () => {
      const error = await call(response(body)).catch((failure) => failure);
      assert.deepEqual([error.code, error.remedy], [code, remedy]);
    });
  }

  it("drops a rejected parameter and a rejected schema", async () => {
    bench.server.respond = ({ body }) => {
      if (body.reasoning)
        return fault(400, { code: "unsupported_parameter", param: "reasoning.effort" });
      if (body.text.format.schema) return fault(400, { param: "text.format", message: "Invalid." });
      return response();
    };
    const judge = {
      model: freshModel("openai-compatible"),
      baseUrl: `${bench.server.baseUrl}/responses`,
      params: { reasoning_effort: "low" },
    };
    const { summary } = await bench.judge(numberedRows(1), { judge });
    assert.equal(summary.scored, 1);
    assert.deepEqual(bench.sent().body.text, { format: { type: "json_object" } });
  });

  for (const [provider, rejection, version, route] of [
    ["openai", ONLY_RESPONSES, undefined, "/v1/responses"],
    [
      "azure",
      fault(400, {
        message: "The chatCompletion operation does not work with the specified model",
      }),
      "2024-10-21",
      "/openai/v1/responses",
    ],
  ] as const) {
    it(`is used once ${provider} says that a model needs it`, async () => {
      bench.server.respond = ({ url }) => (url === route ? response() : rejection);
      const params = version && { "api-version": version };
      const judge = { model: freshModel(provider), baseUrl: bench.origin(), params };
      const { summary, view } = await bench.judge(numberedRows(3), {
        judge,
        concurrency: 1,
        retries: 0,
      });
      assert.equal(summary.scored, 3);
      assert.deepEqual(urls().slice(1), [route, route, route]);
      assert.match(view.overview().notices.join(), /so requests use the Responses API/);
    });
  }

  it("takes only the requests with tools where only those need it, and keeps their effort", async () => {
    const model = freshModel("openai");
    bench.server.respond = ({ url, body }) => {
      if (url !== "/v1/responses") return body.tools ? NO_TOOLS_IN_CHAT : replies.openai();
      const answered = body.input.some(({ type }) => type === "function_call_output");
      return answered ? response({ output: [said("At noon.")] }) : CALLING_RESPONSE;
    };
    const spec = { model, baseUrl: bench.server.baseUrl, params: { reasoning_effort: "high" } };
    const { records } = await bench.judge([{ input: QUESTION.content }], {
      judge: spec,
      target: spec,
      mode: "pointwise",
      tools: TOOLS.map((tool) => ({ description: "The time.", ...tool })),
      toolResults: { tides: "12:00", clock: "09:00" },
    });
    assert.equal(records[0].outcome.status, "scored");
    const chat = "/v1/chat/completions";
    assert.deepEqual(urls(), [chat, "/v1/responses", "/v1/responses", chat]);
    assert.deepEqual(bench.bodies()[2].reasoning, { effort: "high" });
    assert.match(bench.sent().text, /At noon\./);
  });

  it("goes back to Chat Completions where a gateway lacks it", async () => {
    bench.server.respond = ({ url }) =>
      url === "/v1/responses" ? { status: 404, body: "Not found" } : ONLY_RESPONSES;
    const { end } = await bench.judge(numberedRows(1), { judge: freshModel("openai-compatible") });
    assert.equal(urls().length, 3);
    assert.match(JSON.stringify(end), /only supported in v1\/responses/);
  });

  it("keeps its replies apart in the cache, and lists models at the server's root", async () => {
    const [chat, own] = [
      await bench.connect("openai:m"),
      await bench.connect("openai:m", AT_RESPONSES),
    ];
    assert.deepEqual(chat.identity, {
      name: "openai:m",
      baseUrl: bench.server.baseUrl,
      params: {},
    });
    assert.notDeepEqual(own.identity, chat.identity);
    bench.server.respond = () => ({ body: { data: [{ id: "m" }] } });
    await listModels("openai", `${bench.server.baseUrl}/responses`, { key: async () => KEY });
    assert.deepEqual(urls(), ["/v1/models"]);
  });
});

describe("the addresses that Azure's portal shows", () => {
  const bench = useSimulation();
  const inference = "/models/chat/completions?api-version=2024-05-01-preview";

  for (const [path, url, list] of [
    ["/openai/v1/responses", undefined, "/openai/v1/models"],
    [
      "/openai/v1/responses?api-version=preview",
      undefined,
      "/openai/v1/models?api-version=preview",
    ],
    [
      "/openai/responses?api-version=2025-04-01-preview",
      undefined,
      "/openai/models?api-version=2025-04-01-preview",
    ],
    ["/openai/responses", "/openai/v1/responses", "/openai/v1/models"],
    [inference, undefined, "/openai/v1/models"],
    ["/models", inference, "/openai/v1/models"],
    [
      "/api/projects/p",
      "/api/projects/p/openai/v1/chat/completions",
      "/api/projects/p/openai/v1/models",
    ],
    ["/api/projects/p/openai/v1/responses", undefined, "/api/projects/p/openai/v1/models"],
    [
      "/openai/deployments/responses",
      "/openai/deployments/responses/chat/completions?api-version=2024-10-21",
      "/openai/models?api-version=2024-10-21",
    ],
  ]) {
    it(`include ${path}`, async () => {
      const answer = { body: { ...replies.openai().body, ...response().body, data: [] } };
      const reply = await bench.call("azure:m", answer, { path });
      const spec = { model: "azure:m", baseUrl: bench.origin() + path };
      await checkModel(spec, { key: async () => KEY });
      const [sent, listed] = bench.server.requests;
      assert.deepEqual([reply.text, sent.url, listed.url], [VERDICT, url ?? path, list]);
      assert.deepEqual([sent.headers["api-key"], "api-version" in sent.body], [KEY, false]);
    });
  }

  it("include that of an embedding model", async () => {
    const path = "/openai/deployments/e/embeddings?api-version=2023-05-15";
    bench.server.respond = () => ({ body: { data: [{ index: 0, embedding: [1] }] } });
    const spec = { model: "azure:e", baseUrl: bench.origin() + path };
    const model = await connectEmbeddings(spec, { key: async () => KEY });
    await model.embed(["a"], new AbortController().signal);
    assert.equal(bench.sent().url, path);
  });

  it("include Claude's, which the anthropic provider takes", async () => {
    const path = "/anthropic/v1/messages";
    await assert.rejects(bench.connect("azure:m", { path }), /name the model anthropic:DEPLOYMENT/);
    await bench.call("anthropic:m", replies.anthropic(), { path });
    assert.equal(bench.sent().url, path);
  });
});
