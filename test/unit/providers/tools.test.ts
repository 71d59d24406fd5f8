import assert from "node:assert/strict";
import { fault, freshModel, MESSAGES, replies, SCHEMA, useSimulation, VERDICT } from "./simulation";
import {
  answering,
  ANTHROPIC_BLOCKS,
  ask,
  CALLING,
  CHAT_CALLS,
  GEMINI_PARTS,
  OLLAMA_CALLS,
  PLACE,
  QUESTION,
  TOOLS,
} from "./tool-talk";

const REQUEST = { messages: [QUESTION], tools: TOOLS };
const NOTHING = { type: "object", properties: {} };
const CHAT_TOOLS = TOOLS.map((tool) => ({ type: "function", function: tool }));

describe("tools in each API", () => {
  const bench = useSimulation();

  /** The body that carries the results of a reply's calls. */
  async function secondBody(provider: string, answer = CALLING[provider]) {
    const reply = await ask(bench, provider, REQUEST, answer);
    await ask(bench, provider, { ...REQUEST, messages: [QUESTION, ...answering(reply)] });
    return bench.sent().body;
  }

  for (const provider of Object.keys(CALLING)) {
    it(`come back from ${provider} as calls, with ids that are the same each time`, async () => {
      const reply = await ask(bench, provider, REQUEST);
      assert.equal(reply.text, "");
      assert.deepEqual(
        reply.toolCalls.map((call) => `${call.name} ${call.arguments}`),
        ['tides {"port":"Oban"}', "clock {}"],
      );
      assert.equal(reply.thinking, /^(openai|azure)$/.test(provider) ? undefined : "Look it up.");
      assert.equal(new Set(reply.toolCalls.map(({ id }) => id || assert.fail("no id"))).size, 2);
      assert.deepEqual(await ask(bench, provider, REQUEST), reply);
    });

    it(`are no judgment from ${provider}`, async () => {
      await assert.rejects(ask(bench, provider, { messages: MESSAGES, schema: SCHEMA }), {
        code: "empty-reply",
      });
    });
  }

  it("go to a compatible server with the reasoning that it gave", async () => {
    const { tools, messages } = await secondBody("openai-compatible");
    assert.deepEqual(tools, CHAT_TOOLS);
    assert.deepEqual(messages, [
      QUESTION,
      {
        role: "assistant",
        content: null,
        reasoning_content: "Look it up.",
        tool_calls: CHAT_CALLS,
      },
      { role: "tool", tool_call_id: "t1", content: "Result of tides" },
      { role: "tool", tool_call_id: "t2", content: "Result of clock" },
    ]);
  });

  it("go to a gateway with its signatures", async () => {
    const message = {
      content: "One moment.",
      reasoning_details: [{ type: "reasoning.encrypted", data: "c2ln" }],
      tool_calls: [
        { ...CHAT_CALLS[0], extra_content: { google: { thought_signature: "c2ln" } } },
        CHAT_CALLS[1],
      ],
    };
    const { messages } = await secondBody("openai-compatible", replies.openai(message));
    assert.deepEqual(messages[1], { role: "assistant", ...message });
  });

  it("go to Anthropic with its signed blocks in their order, and all results in one message", async () => {
    const { tools, messages } = await secondBody("anthropic");
    assert.deepEqual(tools, [
      { name: "tides", description: "Today's tides.", input_schema: PLACE },
      { name: "clock", input_schema: NOTHING },
    ]);
    assert.deepEqual(messages, [
      QUESTION,
      { role: "assistant", content: ANTHROPIC_BLOCKS },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "t1", content: "Result of tides" },
          { type: "tool_result", tool_use_id: "t2", content: "Result of clock" },
        ],
      },
    ]);
  });

  it("go to Gemini with its signatures, and without ids that it never gave", async () => {
    const { tools, contents } = await secondBody("gemini");
    const tides = { name: "tides", description: "Today's tides.", parametersJsonSchema: PLACE };
    assert.deepEqual(tools, [{ functionDeclarations: [tides, { name: "clock" }] }]);
    const result = (name) => ({
      functionResponse: { name, response: { output: `Result of ${name}` } },
    });
    assert.deepEqual(contents.slice(1), [
      { role: "model", parts: GEMINI_PARTS },
      { role: "user", parts: [result("tides"), result("clock")] },
    ]);
  });

  it("go to Ollama at the top of the request, with results by the tool's name", async () => {
    const { tools, messages } = await secondBody("ollama");
    const clock = { type: "function", function: { name: "clock", parameters: NOTHING } };
    assert.deepEqual(tools, [CHAT_TOOLS[0], clock]);
    assert.deepEqual(messages.slice(1), [
      { role: "assistant", content: "", thinking: "Look it up.", tool_calls: OLLAMA_CALLS },
      { role: "tool", tool_name: "tides", content: "Result of tides" },
      { role: "tool", tool_name: "clock", content: "Result of clock" },
    ]);
  });

  it("are sent from a history that another model wrote", async () => {
    const toolCalls = [{ id: "functions.tides:0", name: "tides", arguments: '{"port":"Oban"}' }];
    const messages = [QUESTION, ...answering({ text: "", toolCalls, resend: undefined })];
    await ask(bench, "anthropic", { messages });
    const [, use, result] = bench.sent().body.messages;
    const id = "functions_tides_0";
    assert.deepEqual(use.content, [
      { type: "tool_use", id, name: "tides", input: { port: "Oban" } },
    ]);
    assert.equal(result.content[0].tool_use_id, id);

    await ask(bench, "gemini", { messages });
    assert.equal(
      bench.sent().body.contents[1].parts[0].thoughtSignature,
      "skip_thought_signature_validator",
    );

    messages[1].toolCalls[0].arguments = "{port";
    await assert.rejects(ask(bench, "gemini", { messages }), {
      remedy: "fail-row",
      message: /not a JSON object/,
    });
  });

  it("get ids of their own where a server repeats one, or gives none in two turns", async () => {
    const twins = replies.openai({ tool_calls: CHAT_CALLS.map((call) => ({ ...call, id: "0" })) });
    const { toolCalls } = await ask(bench, "openai-compatible", REQUEST, twins);
    assert.notEqual(toolCalls[0].id, toolCalls[1].id);

    const first = await ask(bench, "ollama", REQUEST);
    const second = await ask(bench, "ollama", { messages: [QUESTION, ...answering(first)] });
    assert.equal(new Set([...first.toolCalls, ...second.toolCalls].map(({ id }) => id)).size, 4);
  });

  for (const provider of ["openai", "ollama"]) {
    it(`in the params of ${provider} are sent as written, and once`, async () => {
      const params = {
        tools: [{ type: "function", function: { name: "clock", description: "Now." } }],
      };
      const reply = await ask(bench, provider, { messages: [QUESTION] }, undefined, { params });
      assert.deepEqual([bench.sent().body.tools, reply.toolCalls.length], [params.tools, 2]);
      await ask(bench, provider, REQUEST, undefined, { params });
      assert.deepEqual(bench.sent().body.tools, [...params.tools, CHAT_TOOLS[0]]);
    });
  }

  for (const [status, message] of [
    [400, "registry.ollama.ai/library/gemma:2b does not support tools"],
    [400, "Unsupported parameter: 'tools' is not supported with this model."],
    [400, "`tool calling` is not supported with this model"],
    [400, "Function calling is not enabled for models/gemma-3-27b-it"],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [404, "No endpoints found that support tool use."],
    [500, "tools param requires --jinja flag"],
  ] as const) {
    it(`fail the row on "${message}", and are never left out`, async () => {
      const model = freshModel("openai-compatible");
      const spec = { params: { tools: CHAT_TOOLS } };
      for (const request of [{ messages: [QUESTION] }, REQUEST]) {
        await assert.rejects(ask(bench, model, request, fault(status, { message }), spec), {
          code: "tools",
          remedy: "fail-row",
          message: /takes no tools/,
        });
        assert.deepEqual(bench.sent().body.tools, CHAT_TOOLS);
      }
    });
  }

  it("are not left out for a rejection in other words, while another param still is", async () => {
    const spec = { params: { tools: CHAT_TOOLS, temperature: 0 } };
    const rejecting = (param) =>
      ask(
        bench,
        "openai",
        REQUEST,
        fault(400, { message: "Extra inputs are not permitted", param }),
        spec,
      );
    await assert.rejects(rejecting("tools"), {
      remedy: "fail-row",
      message: /a request with tools/,
    });
    await assert.rejects(rejecting("temperature"), { remedy: "resend" });
  });

  it("are not passed on from a reply that was cut off, or that Groq could not read", async () => {
    const cut = replies.openai({ tool_calls: CHAT_CALLS }, "length");
    await assert.rejects(ask(bench, "openai", REQUEST, cut), { code: "cut-off" });
    const unread = fault(400, { message: "Failed to call a function.", code: "tool_use_failed" });
    await assert.rejects(ask(bench, "groq", REQUEST, unread), {
      code: "invalid-call",
      remedy: "fail-row",
    });
  });
});

describe("reasoning that an API gives apart from the text", () => {
  const bench = useSimulation();
  const text = { type: "text", text: VERDICT };

  for (const [provider, answer] of [
    ["groq", replies.openai({ reasoning: "Hm." })],
    [
      "openai-compatible",
      replies.openai({ content: [{ type: "thinking", thinking: [{ text: "Hm." }] }, text] }),
    ],
    [
      "anthropic",
      replies.anthropic({
        content: [{ type: "thinking", thinking: "Hm.", signature: "c2ln" }, text],
      }),
    ],
    [
      "gemini",
      replies.gemini({ content: { parts: [{ text: "Hm.", thought: true }, { text: VERDICT }] } }),
    ],
    ["ollama", replies.ollama({ message: { content: VERDICT, thinking: "Hm." } })],
  ] as const) {
    it(`is kept from a target on ${provider}, and not from a judge`, async () => {
      const plain = { text: VERDICT, usage: undefined };
      assert.deepEqual(await ask(bench, provider, { messages: MESSAGES }, answer), {
        ...plain,
        thinking: "Hm.",
      });
      assert.deepEqual(await bench.call(`${provider}:m`, answer), plain);
    });
  }
});
