import assert from "node:assert/strict";
import { connect } from "../../../src/app/models/connect";
import { CallError } from "../../../src/core/models/call-error";
import { scores } from "../../harness/model-server";
import { useJudge } from "../support/judging";

export const KEY = "sk-test/0123456789abcdef";
export const VERDICT = scores({ criteria: ["helpfulness"] }, 10);
export const SCHEMA = { type: "object", properties: { score: { type: "number" } } };
export const MESSAGES = [
  { role: "system", content: "Judge." },
  { role: "user", content: "The row." },
];

/** A message of the Responses API. */
export function said(text: string, phase?: string) {
  return { type: "message", role: "assistant", phase, content: [{ type: "output_text", text }] };
}

/** A good reply, as each API documents it. */
export const replies = {
  openai: (message = {}, finish_reason = "stop", usage = undefined) => ({
    body: { choices: [{ message: { content: VERDICT, ...message }, finish_reason }], usage },
  }),
  anthropic: (more = {}) => ({
    body: { content: [{ type: "text", text: VERDICT }], stop_reason: "end_turn", ...more },
  }),
  bedrock: (more = {}, content: unknown[] = [{ text: VERDICT }]) => ({
    body: { output: { message: { role: "assistant", content } }, stopReason: "end_turn", ...more },
  }),
  gemini: (candidate = {}, more = {}) => ({
    body: {
      candidates: [{ content: { parts: [{ text: VERDICT }] }, finishReason: "STOP", ...candidate }],
      ...more,
    },
  }),
  ollama: (more = {}) => ({
    body: { message: { content: VERDICT }, done: true, done_reason: "stop", ...more },
  }),
};

/** A good reply of the Responses API. */
export const response = (more = {}) => ({
  body: {
    status: "completed",
    error: null,
    incomplete_details: null,
    output: [said(VERDICT)],
    ...more,
  },
});

export function fault(status, error, headers = {}) {
  return { status, headers, body: { error } };
}

let models = 0;

/** Adaptations last for the process and ports are reused, so each test needs a model of its own. */
export function freshModel(provider) {
  return `${provider}:model-${++models}`;
}

/** Adds to `useJudge` a way to make single calls to the test's server. */
export function useSimulation() {
  const bench = Object.assign(useJudge(), {
    origin: () => new URL(bench.server.baseUrl).origin,
    sent: () => bench.server.requests.at(-1),
    bodies: () => bench.server.requests.map(({ body }) => body),
    connect: (model, { path = "", key = KEY, ...spec } = {}) =>
      connect({ model, baseUrl: bench.origin() + path, ...spec }, { key: async () => key }),
    async call(model, answer, { messages = MESSAGES, schema = SCHEMA, ...spec } = {}) {
      bench.server.respond = () => answer;
      const connected = await bench.connect(model, spec);
      return connected.complete({ messages, schema }, { signal: new AbortController().signal });
    },
    async failure(...call) {
      const outcome = await bench.call(...call).catch((error) => error);
      assert.ok(outcome instanceof CallError, `expected a CallError, got ${String(outcome)}`);
      return outcome;
    },
  });
  return bench;
}
