import assert from "node:assert/strict";
import { readTools } from "../../../src/core/datasets/shapes/reading/content";
import { readSteps } from "../../../src/core/datasets/shapes/reading/steps";

const schema = { type: "object", properties: { id: {}, all: {} }, required: ["id"] };
const named = { name: "find", description: "Finds." };

describe("reading tools", () => {
  for (const [dialect, tools] of Object.entries({
    "OpenAI chat": [{ type: "function", function: { ...named, parameters: schema } }],
    "OpenAI responses": [{ type: "function", ...named, parameters: schema }],
    Anthropic: [{ ...named, input_schema: schema }],
    MCP: [{ ...named, inputSchema: schema }],
    Gemini: [{ functionDeclarations: [{ ...named, parameters: schema }] }],
    "a cell": JSON.stringify([{ ...named, parameters: schema }]),
    "an export": [{ ...named, required: ["id"] }],
  })) {
    it(`reads those of ${dialect}`, () => {
      assert.deepEqual(readTools(tools), [{ ...named, required: ["id"] }]);
    });
  }

  it("reads names, and a provider's own tools", () => {
    const tools = [{ name: "find" }, { name: "web_search" }];
    assert.deepEqual(readTools(["find", { type: "web_search" }]), tools);
    assert.deepEqual(readTools("find, web_search"), tools);
  });

  it("gives no list rather than part of one", () => {
    assert.equal(readTools(["find", { type: "function" }]), undefined);
    assert.equal(readTools("Whatever the agent likes"), undefined);
  });
});

describe("reading steps", () => {
  for (const [what, given, read] of [
    ["a false error", { tool: "t", result: "r", error: false }, { tool: "t", result: "r" }],
    ["a blank error", { tool: "t", error: "" }, { tool: "t" }],
    ["a marked failure", { tool: "t", result: "r", is_error: true }, { tool: "t", error: "r" }],
    ["a silent failure", { tool: "t", error: true }, { tool: "t", error: "No message" }],
    ["a nameless call", { function: { arguments: "{}" } }, { tool: "", arguments: "{}" }],
    ["broken arguments", { name: "t", arguments: "id=1" }, { tool: "t", arguments: "id=1" }],
    [
      "a plain text input",
      { action: "t", action_input: "rain", observation: "r" },
      { tool: "t", arguments: '"rain"', result: "r" },
    ],
  ] as const) {
    it(`reads ${what}, and the same again from an export`, () => {
      assert.deepEqual(readSteps([given]), [read]);
      assert.deepEqual(readSteps([read]), [read]);
    });
  }

  it("reads a tool message that is marked as failed", () => {
    const steps = readSteps([
      { role: "assistant", tool_calls: [{ id: "1", name: "t" }] },
      { role: "tool", tool_call_id: "1", content: "refused", status: "error" },
    ]);
    assert.deepEqual(steps, [{ tool: "t", error: "refused" }]);
  });
});
