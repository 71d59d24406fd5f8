import assert from "node:assert/strict";
import { assistant, readRow, system, user } from "./read";

const ARGS = { city: "Oslo" };
const call = { tool: "weather", arguments: '{"city":"Oslo"}' };
const openAiCall = (id, name) => ({ id, type: "function", function: { name, arguments: "{ }" } });

describe("transcripts", () => {
  for (const [dialect, row] of Object.entries({
    OpenAI: {
      messages: [
        user([{ type: "text", text: "q" }]),
        {
          role: "assistant",
          content: null,
          tool_calls: [{ id: "1", function: { name: "weather", arguments: call.arguments } }],
        },
        { role: "tool", tool_call_id: "1", content: "rain" },
        { ...assistant("a"), weight: 1 },
      ],
    },
    Anthropic: {
      messages: [
        user("q"),
        assistant([{ type: "tool_use", id: "1", name: "weather", input: ARGS }]),
        user([{ type: "tool_result", tool_use_id: "1", content: "rain" }]),
        assistant([
          { type: "thinking", thinking: "hm" },
          { type: "text", text: "a" },
        ]),
      ],
    },
    Gemini: {
      contents: [
        { role: "user", parts: [{ text: "q" }] },
        { role: "model", parts: [{ functionCall: { name: "weather", args: ARGS } }] },
        { role: "user", parts: [{ functionResponse: { name: "weather", response: "rain" } }] },
        { role: "model", parts: [{ text: "a" }] },
      ],
    },
    ShareGPT: {
      conversations: [
        { from: "human", value: "q" },
        { from: "function_call", value: JSON.stringify({ name: "weather", arguments: ARGS }) },
        { from: "observation", value: "rain" },
        { from: "gpt", value: "a" },
      ],
    },
    Ragas: {
      user_input: [
        { type: "human", content: "q" },
        { type: "ai", content: "", tool_calls: [{ name: "weather", args: ARGS }] },
        { type: "tool", content: "rain" },
        { type: "ai", content: "a" },
      ],
    },
    Azure: {
      query: [user("q")],
      response: [
        assistant([{ type: "tool_call", tool_call_id: "1", name: "weather", arguments: ARGS }]),
        {
          role: "tool",
          tool_call_id: "1",
          content: [{ type: "tool_result", tool_result: "rain" }],
        },
        assistant([{ type: "text", text: "a" }]),
      ],
    },
    DeepEval: {
      turns: JSON.stringify([
        user("q"),
        {
          ...assistant("a"),
          tools_called: [{ name: "weather", input_parameters: ARGS, output: "rain" }],
        },
      ]),
    },
  })) {
    it(`reads the question, the steps and the answer of ${dialect}`, async () => {
      assert.deepEqual((await readRow(row)).content, {
        input: [user("q")],
        output: "a",
        steps: [{ ...call, result: "rain" }],
      });
    });
  }

  it("pairs results with calls by id, and has no answer after a last call", async () => {
    const { content } = await readRow({
      messages: [
        user("q"),
        { ...assistant("Looking."), tool_calls: [openAiCall("1", "x"), openAiCall("2", "y")] },
        { role: "tool", tool_call_id: "2", content: "from y" },
        { role: "tool", tool_call_id: "1", content: "from x" },
        { role: "assistant", tool_calls: [openAiCall("3", "z")] },
      ],
    });
    assert.equal(content.output, undefined);
    assert.deepEqual(content.steps, [
      { text: "Looking." },
      { tool: "x", arguments: "{ }", result: "from x" },
      { tool: "y", arguments: "{ }", result: "from y", withPrevious: true },
      { tool: "z", arguments: "{ }" },
    ]);
  });

  it("keeps earlier turns and their calls in the input", async () => {
    const earlier = { role: "assistant", tool_calls: [openAiCall("1", "lookup")] };
    const messages = [system("s"), user("u"), earlier, user("q"), assistant("")];
    const { content } = await readRow({ messages });
    assert.deepEqual(
      content.input.map(({ role }) => role),
      ["system", "user", "assistant", "user"],
    );
    assert.match(content.input[2].content, /lookup/);
    assert.equal(content.output, "");
    assert.equal(content.steps, undefined);
  });

  it("keeps an image in its place", async () => {
    const parts = [
      { type: "text", text: "q" },
      { type: "image_url", image_url: { url: "https://example.com/a.png" } },
    ];
    const { content } = await readRow({ messages: [user(parts)] });
    const images = [{ url: "https://example.com/a.png", part: "image_url", at: 1 }];
    assert.deepEqual(JSON.parse(JSON.stringify(content)), { input: [{ ...user("q"), images }] });
  });

  it("gives other lists of objects to the judge as JSON", async () => {
    const input = [{ role: "cook", name: "Kim" }];
    assert.equal((await readRow({ input })).content.input, JSON.stringify(input));
  });
});
