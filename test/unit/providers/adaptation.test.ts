import assert from "node:assert/strict";
import { numberedRows } from "../support/judging";
import { fault, freshModel, replies, useSimulation } from "./simulation";

const unsupported = (param) => fault(400, { code: "unsupported_parameter", param });

describe("adapting to a server", () => {
  const bench = useSimulation();

  for (const [provider, from, to] of [
    ["openai-compatible", "max_tokens", "max_completion_tokens"],
    ["azure", "max_completion_tokens", "max_tokens"],
  ]) {
    it(`renames ${from} once, says so, and remembers it in the next run`, async () => {
      bench.server.respond = ({ body }) => (from in body ? unsupported(from) : replies.openai());
      const suite = { judge: freshModel(provider), maxTokens: 50, retries: 0 };
      const { view } = await bench.judge(numberedRows(1), suite);
      assert.deepEqual(view.overview().notices, [
        `${suite.judge}: The server rejected ${from}, so ${to} is sent instead.`,
      ]);
      const { summary } = await bench.judge(numberedRows(2), suite);
      assert.deepEqual([summary.scored, summary.cachedCalls], [2, 1]);
      assert.deepEqual(
        bench.bodies().map((body) => body[to]),
        [undefined, 50, 50],
      );
    });
  }

  for (const [form, raw] of Object.entries({
    JSON: JSON.stringify({ error: { message: "json_schema is not supported", code: null } }),
    text: "response_format json_schema is not supported",
    "an object": { message: "Invalid value.", param: "response_format" },
  })) {
    it(`finds a rejected schema in OpenRouter's cause, given as ${form}`, async () => {
      const error = { message: "Provider returned error", code: 400, metadata: { raw } };
      bench.server.respond = ({ body }) =>
        body.response_format.json_schema ? fault(400, error) : replies.openai();
      const judge = freshModel("openai-compatible");
      const { summary } = await bench.judge(numberedRows(1), { judge });
      assert.deepEqual(
        [summary.scored, bench.sent().body.response_format.type],
        [1, "json_object"],
      );
    });
  }

  it("never gives up the limit", async () => {
    bench.server.respond = ({ body }) =>
      unsupported("max_tokens" in body ? "max_tokens" : "max_completion_tokens");
    const { error } = await bench.judge(numberedRows(1), {
      judge: freshModel("openai"),
      maxTokens: 50,
    });
    assert.deepEqual([error.code, bench.server.requests.length], ["rejected", 2]);
  });

  for (const [provider, params, rejection] of [
    ["openai", { temperature: 0 }, fault(400, { code: "unsupported_value", param: "temperature" })],
    [
      "openai",
      { logprobs: true },
      fault(403, { message: "You are not allowed to request logprobs" }),
    ],
    [
      "openai",
      { seed: 1 },
      {
        status: 422,
        body: { detail: [{ loc: ["body", "seed"], msg: "Extra inputs are not permitted" }] },
      },
    ],
    [
      "anthropic",
      { temperature: 0 },
      fault(400, { message: "`temperature` is deprecated for this model." }),
    ],
    ["gemini", { topK: 1 }, fault(400, { message: "top_k is not supported" })],
    ["ollama", { think: true }, fault(400, '"m" does not support thinking')],
  ]) {
    const [name] = Object.keys(params);
    it(`drops ${name} when ${provider} rejects it`, async () => {
      bench.server.respond = ({ body }) =>
        JSON.stringify(body).includes(`"${name}":`) ? rejection : replies[provider]();
      const judge = { model: freshModel(provider), params };
      const { summary, view } = await bench.judge(numberedRows(1), { judge, retries: 0 });
      assert.deepEqual([summary.scored, bench.server.requests.length], [1, 2]);
      assert.deepEqual(view.overview().notices, [
        `${judge.model}: The server rejected ${name}, so it is left out.`,
      ]);
    });
  }

  it("leaves a value that is out of range for the user to mend", async () => {
    const answer = fault(400, {
      param: "temperature",
      message: "Expected a value <= 2, but got 7",
    });
    const error = await bench.failure(freshModel("openai"), answer, { params: { temperature: 7 } });
    assert.equal(error.remedy, "fail-row");
  });

  it("steps down once when many calls meet the same rejection", async () => {
    let release;
    const allArrived = new Promise((resolve) => (release = resolve));
    bench.server.respond = async ({ body }) => {
      if (body.response_format?.type !== "json_schema") return replies.openai();
      if (bench.server.requests.length === 6) release();
      await allArrived;
      return fault(400, { message: "This model does not support response format `json_schema`" });
    };
    const { summary, view } = await bench.judge(numberedRows(6), { judge: freshModel("groq") });
    assert.deepEqual([summary.scored, view.overview().notices.length], [6, 1]);
    assert.deepEqual(
      bench
        .bodies()
        .slice(6)
        .map((body) => body.response_format),
      Array(6).fill({ type: "json_object" }),
    );
  });

  for (const [provider, modeOf, message, calls] of [
    ["openai", (body) => body.response_format, "response_format is unavailable", 3],
    ["anthropic", (body) => body.output_config, "output_config: Extra inputs are not permitted", 2],
    ["gemini", (body) => body.generationConfig.responseMimeType, "JSON mode is not enabled", 3],
    ["ollama", (body) => body.format, "invalid format", 3],
  ]) {
    it(`steps down to the prompt alone for ${provider}, and keeps the cache`, async () => {
      bench.server.respond = ({ body }) =>
        modeOf(body) ? fault(400, { message }) : replies[provider]();
      const suite = { judge: freshModel(provider) };
      const { view } = await bench.judge(numberedRows(1), suite);
      assert.match(view.overview().notices.join(), /the prompt alone/);
      const { summary } = await bench.judge(numberedRows(1), suite);
      assert.deepEqual([summary.scored, bench.server.requests.length], [1, calls]);
    });
  }

  it("does not carry a lesson to another model", async () => {
    const params = { temperature: 0 };
    const error = await bench.failure(freshModel("openai"), unsupported("temperature"), { params });
    await bench.call(freshModel("openai"), replies.openai(), { params });
    assert.deepEqual([error.remedy, bench.sent().body.temperature], ["resend", 0]);
  });
});
