import assert from "node:assert/strict";
import { inTurn, numberedRows } from "../support/judging";
import { fault, replies, useSimulation, VERDICT } from "./simulation";

const { openai, anthropic, gemini, ollama } = replies;

describe("the reply of each API", () => {
  const bench = useSimulation();

  it("is asked for again when Anthropic could not keep to the schema, and its tokens count", async () => {
    const usage = { input_tokens: 5, output_tokens: 7 };
    const answer = replies.anthropic({ stop_reason: "schema_enforcement_failed", usage });
    const { remedy, details } = await bench.failure("anthropic:m", answer);
    assert.deepEqual([remedy, details.usage], ["retry", { inputTokens: 5, outputTokens: 7 }]);
  });

  for (const [provider, answer, cached = {}] of [
    ["openai", openai({}, "stop", { prompt_tokens: 60, completion_tokens: 25, total_tokens: 85 })],
    [
      "openai-compatible",
      openai({}, "stop", { prompt_tokens: 60, completion_tokens: 5, total_tokens: 85 }),
    ],
    [
      "anthropic",
      anthropic({
        content: [
          { type: "thinking", thinking: "Hm." },
          { type: "text", text: VERDICT },
        ],
        usage: {
          input_tokens: 10,
          cache_creation_input_tokens: 20,
          cache_read_input_tokens: 30,
          output_tokens: 25,
        },
      }),
      { cacheReadTokens: 30, cacheWriteTokens: 20 },
    ],
    [
      "gemini",
      gemini(
        { content: { parts: [{ text: "Hm.", thought: true }, { text: VERDICT }] } },
        {
          usageMetadata: {
            promptTokenCount: 60,
            candidatesTokenCount: 5,
            thoughtsTokenCount: 20,
            cachedContentTokenCount: 40,
          },
        },
      ),
      { cacheReadTokens: 40 },
    ],
    [
      "ollama",
      ollama({
        message: { content: VERDICT, thinking: "Hm." },
        prompt_eval_count: 60,
        eval_count: 25,
      }),
    ],
  ]) {
    it(`gives the verdict without the thinking, and every token, for ${provider}`, async () => {
      const usage = { inputTokens: 60, outputTokens: 25, ...cached };
      assert.deepEqual(await bench.call(`${provider}:m`, answer), { text: VERDICT, usage });
    });
  }

  for (const [provider, good] of Object.entries(replies)) {
    it(`is scored without usage, after an error under status 200, for ${provider}`, async () => {
      bench.server.respond = inTurn(fault(200, { message: "backend busy" }), good());
      const { summary } = await bench.judge(numberedRows(1), { judge: `${provider}:m` });
      assert.deepEqual([summary.score, summary.calls, summary.inputTokens], [1, 2, null]);
    });

    it(`is tried again when it has another shape, for ${provider}`, async () => {
      assert.equal((await bench.failure(`${provider}:m`, { body: { ok: true } })).remedy, "retry");
    });
  }

  for (const field of ["reasoning_content", "reasoning"]) {
    it(`is taken from ${field} when that is the verdict and nothing else`, async () => {
      const reply = await bench.call(
        "openai-compatible:m",
        openai({ content: "", [field]: VERDICT }),
      );
      assert.equal(reply.text, VERDICT);
    });
  }

  for (const [provider, what, answer, code, advice] of [
    [
      "openai",
      "a draft among thoughts",
      openai({ content: "", reasoning: `Maybe:\n${VERDICT}` }),
      "empty-reply",
      /empty/,
    ],
    ["openai", "length", openai({}, "length"), "cut-off", /maxTokens/],
    ["azure", "content_filter", openai({ content: null }, "content_filter"), "refused", /filter/],
    [
      "groq",
      "a cut generation",
      fault(400, {
        code: "json_validate_failed",
        failed_generation: "max completion tokens reached before generating a valid document",
      }),
      "cut-off",
      /maxTokens/,
    ],
    ["anthropic", "max_tokens", anthropic({ stop_reason: "max_tokens" }), "cut-off", /maxTokens/],
    [
      "anthropic",
      "a full context",
      anthropic({ stop_reason: "model_context_window_exceeded" }),
      "cut-off",
      /larger context/,
    ],
    [
      "anthropic",
      "a refusal",
      anthropic({ stop_reason: "refusal", stop_details: { category: "cyber" } }),
      "refused",
      /cyber/,
    ],
    ["anthropic", "a paused turn", anthropic({ stop_reason: "pause_turn" }), "unfinished", /pause/],
    [
      "gemini",
      "MAX_TOKENS without parts",
      gemini({ content: {}, finishReason: "MAX_TOKENS" }),
      "cut-off",
      /maxTokens/,
    ],
    ["gemini", "SAFETY", gemini({ finishReason: "SAFETY" }), "refused", /SAFETY/],
    [
      "gemini",
      "CONTINUATION",
      gemini({ finishReason: "CONTINUATION" }),
      "unfinished",
      /CONTINUATION/,
    ],
    [
      "gemini",
      "a blocked prompt",
      { body: { promptFeedback: { blockReason: "OTHER" } } },
      "refused",
      /OTHER/,
    ],
    ["ollama", "length", ollama({ done_reason: "length" }), "cut-off", /maxTokens.*num_ctx/],
  ]) {
    it(`is a row error after ${what} from ${provider}`, async () => {
      const error = await bench.failure(`${provider}:m`, answer);
      assert.deepEqual([error.code, error.remedy], [code, "fail-row"]);
      assert.match(error.message, advice);
    });
  }

  it("is repaired once when Groq rejects its own model's JSON", async () => {
    const invalid = fault(400, { code: "json_validate_failed", failed_generation: "{oops" });
    bench.server.respond = inTurn(invalid, openai());
    const { summary } = await bench.judge(numberedRows(1), { judge: "groq:m" });
    assert.equal(summary.score, 1);
    assert.equal(bench.sent().body.messages[2].content, "{oops");
    assert.equal(bench.sent().body.response_format.type, "json_schema");
  });
});
