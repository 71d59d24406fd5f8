import assert from "node:assert/strict";
import { inTurn, numberedRows } from "../support/judging";
import { fault, KEY, replies, useSimulation, VERDICT } from "./simulation";

const geminiQuota = (quotaId) =>
  fault(429, {
    code: 429,
    status: "RESOURCE_EXHAUSTED",
    message: "You exceeded your current quota, please check your plan and billing details.",
    details: [
      { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
      { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.01s" },
    ],
  });

const FAULTS = {
  "stop-run": [
    ["auth", "openai", fault(401, { code: "invalid_api_key" })],
    ["auth", "anthropic", fault(403, { type: "permission_error" })],
    ["auth", "gemini", fault(400, { code: 400, details: [{ reason: "API_KEY_INVALID" }] })],
    ["auth", "gemini", fault(400, { status: "FAILED_PRECONDITION" })],
    ["quota", "openai", fault(429, { type: "insufficient_quota" })],
    ["quota", "openai", fault(429, { code: "project_spend_limit_exceeded" })],
    ["quota", "openai-compatible", fault(200, { code: 402, message: "No credit" })],
    [
      "quota",
      "anthropic",
      fault(429, {
        type: "rate_limit_error",
        details: { error_code: "enforced_spend_limit_reached" },
      }),
    ],
    ["quota", "anthropic", fault(400, { message: "Your credit balance is too low" })],
    ["quota", "groq", fault(429, { message: "Rate limit reached on tokens per day (TPD)" })],
    ["model-not-found", "azure", fault(404, { code: "DeploymentNotFound" })],
    ["model-not-found", "groq", fault(400, { code: "model_decommissioned" })],
    ["model-not-found", "ollama", fault(404, "model 'm' not found")],
    ["model-not-found", "openai-compatible", fault(200, "Unexpected endpoint or method.")],
    ["memory", "ollama", fault(500, "model requires more system memory (9 GiB)")],
    ["redirect", "openai", { status: 307, headers: { location: "/elsewhere" } }],
  ],
  "fail-row": [
    ["too-long", "groq", fault(413, { code: "rate_limit_exceeded" })],
    ["too-long", "openai", fault(429, { message: "Request too large for m on tokens per min" })],
    ["too-long", "openai", fault(400, { code: "context_length_exceeded" })],
    ["too-long", "openai-compatible", fault(500, { type: "exceed_context_size_error" })],
    ["too-long", "anthropic", fault(400, { message: "prompt is too long: 9 tokens > 8 maximum" })],
    [
      "too-long",
      "gemini",
      fault(400, { message: "The input token count (9) exceeds the maximum" }),
    ],
    ["refused", "azure", fault(400, { code: "content_filter" })],
    ["refused", "openai-compatible", fault(403, { message: "Your input was flagged" })],
    ["rejected", "openai", fault(400, { message: "No" })],
    ["server", "openai", fault(500, {}, { "x-should-retry": "false" })],
  ],
  retry: [
    ["rate-limit", "openai", { status: 429, body: {} }],
    ["rate-limit", "gemini", geminiQuota("GenerateRequestsPerMinutePerProjectPerModel")],
    [
      "rate-limit",
      "openai-compatible",
      { body: { choices: [{ message: { content: VERDICT }, error: { code: 429 } }] } },
    ],
    ["overloaded", "anthropic", fault(529, { type: "overloaded_error" })],
    ["overloaded", "groq", fault(498, {})],
    ["overloaded", "ollama", fault(503, "server busy")],
    ["server", "openai", { status: 408 }],
    ["server", "openai", { status: 409, body: "null" }],
    ["rejected", "openai", fault(400, {}, { "x-should-retry": "true" })],
  ],
};

describe("a server's faults", () => {
  const bench = useSimulation();

  for (const [remedy, cases] of Object.entries(FAULTS)) {
    for (const [code, provider, answer] of cases) {
      it(`${remedy} as ${code}: ${provider} ${JSON.stringify(answer)}`, async () => {
        const error = await bench.failure(`${provider}:m`, answer);
        assert.deepEqual([error.code, error.remedy], [code, remedy]);
        if (remedy === "stop-run") assert.ok(error.message.includes(`${provider}:m`));
      });
    }
  }

  it("never repeat the key, however it is spelt", async () => {
    for (const spelling of [KEY, KEY.replace("/", "\\/"), KEY.replace("/", "%2F")]) {
      const answer = { status: 401, body: `{"error":{"message":"Bad key ${spelling}"}}` };
      assert.match((await bench.failure("gemini:m", answer)).message, /Bad key \[key\]\)/);
    }
  });

  it("cost no row when a 429 has an empty body", async () => {
    const refusal = { status: 429, headers: { "retry-after-ms": "5" }, body: {} };
    bench.server.respond = inTurn(refusal, refusal, replies.openai());
    const { summary } = await bench.judge(numberedRows(1));
    assert.deepEqual([summary.scored, bench.server.requests.length], [1, 3]);
  });

  it("stop the run after one request when the wait is hours long", async () => {
    bench.server.respond = () => fault(429, {}, { "retry-after": "50000" });
    const { end, summary } = await bench.judge(numberedRows(5), { retries: 0, concurrency: 1 });
    assert.deepEqual(
      [end.error.code, summary.errors, bench.server.requests.length],
      ["quota", 0, 1],
    );
  });

  it("stop the run when Gemini's daily quota outlasts one wait", async () => {
    bench.server.respond = () => geminiQuota("GenerateRequestsPerDayPerProjectPerModel");
    const { end, summary } = await bench.judge(numberedRows(5), {
      judge: "gemini:m",
      concurrency: 1,
    });
    assert.deepEqual(
      [end.error.code, summary.errors, bench.server.requests.length],
      ["quota", 0, 2],
    );
    assert.match(end.error.message, /daily quota for gemini:m.*run again/);
  });
});
