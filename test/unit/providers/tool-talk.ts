// One exchange with tools and images, and each API's replies in it, written from its documentation.

import { freshModel, replies, response } from "./simulation";

export const PIXELS = "iVBORw0KGgo=";
export const PNG = `data:image/png;base64,${PIXELS}`;
export const ADDRESS = "https://images.example/harbour.JPG?size=2";

export const PLACE = {
  type: "object",
  properties: { port: { type: "string" } },
  required: ["port"],
};
export const TOOLS = [
  { name: "tides", description: "Today's tides.", parameters: PLACE },
  { name: "clock" },
];

export const QUESTION = { role: "user", content: "When is high tide?" };

export function withImage(url = PNG) {
  return { role: "user", content: "Is this Oban?", images: [{ url, at: 7 }] };
}

const called = (name: string, args: unknown, more = {}) => ({
  ...more,
  function: { name, arguments: args },
});

export const CHAT_CALLS = [
  called("tides", '{"port":"Oban"}', { id: "t1", type: "function" }),
  called("clock", "{}", { id: "t2", type: "function" }),
];

export const ANTHROPIC_BLOCKS = [
  { type: "thinking", thinking: "Look it up.", signature: "c2lnbmVk" },
  { type: "tool_use", id: "t1", name: "tides", input: { port: "Oban" } },
  { type: "redacted_thinking", data: "aGlkZGVu" },
  { type: "tool_use", id: "t2", name: "clock", input: {} },
];

export const RESPONSE_ITEMS = [
  {
    type: "reasoning",
    id: "rs_1",
    summary: [{ type: "summary_text", text: "Look it up." }],
    encrypted_content: "c2lnbmVk",
  },
  { type: "function_call", id: "fc_1", call_id: "t1", name: "tides", arguments: '{"port":"Oban"}' },
  { type: "function_call", id: "fc_2", call_id: "t2", name: "clock", arguments: "{}" },
];

export const CALLING_RESPONSE = response({ output: RESPONSE_ITEMS });

export const BEDROCK_BLOCKS = [
  { reasoningContent: { reasoningText: { text: "Look it up.", signature: "c2lnbmVk" } } },
  { toolUse: { toolUseId: "t1", name: "tides", input: { port: "Oban" } } },
  { toolUse: { toolUseId: "t2", name: "clock", input: {} } },
];

export const GEMINI_PARTS = [
  { text: "Look it up.", thought: true },
  { functionCall: { name: "tides", args: { port: "Oban" } }, thoughtSignature: "c2lnbmVk" },
  { functionCall: { name: "clock" } },
];

export const OLLAMA_CALLS = [called("tides", { port: "Oban" }), called("clock", {})];

const chat = (more = {}) =>
  replies.openai({ content: null, tool_calls: CHAT_CALLS, ...more }, "tool_calls");

/** A reply with two calls and no text. OpenAI and Azure never give their reasoning. */
export const CALLING = {
  openai: chat(),
  azure: chat(),
  groq: chat({ reasoning: "Look it up." }),
  "openai-compatible": chat({ reasoning_content: "Look it up." }),
  anthropic: replies.anthropic({ content: ANTHROPIC_BLOCKS, stop_reason: "tool_use" }),
  bedrock: replies.bedrock({ stopReason: "tool_use" }, BEDROCK_BLOCKS),
  gemini: replies.gemini({ content: { role: "model", parts: GEMINI_PARTS } }),
  ollama: replies.ollama({
    message: { content: "", thinking: "Look it up.", tool_calls: OLLAMA_CALLS },
  }),
};

/** Asks as a target is asked: with no schema. Ollama's model has vision. */
export async function ask(bench, provider: string, request, answer = CALLING[provider], spec = {}) {
  bench.server.respond = ({ url }) =>
    url === "/api/show" ? { body: { capabilities: ["completion", "vision"] } } : answer;
  const model = await bench.connect(provider.includes(":") ? provider : freshModel(provider), spec);
  return model.complete(request, { signal: new AbortController().signal });
}

/** The messages that follow a reply's calls. */
export function answering({ text, toolCalls, resend }) {
  const results = toolCalls.map(({ id, name }) => ({
    role: "tool",
    toolCallId: id,
    content: `Result of ${name}`,
  }));
  // As a cache gives it back.
  const turn = JSON.parse(JSON.stringify({ role: "assistant", content: text, toolCalls, resend }));
  return [turn, ...results];
}
