// One server that speaks every provider's API. The harness's model server parses each body, and
// so loses its bytes.

import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { numberOf, verdict } from "./verdicts";

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

const MODELS = ["judge", "other", "writer", "weak"];
/** Models that always fail, by their status. */
const FAULTS = { down: 500, missing: 404, locked: 401 };

export async function startServer(port = 0) {
  const received: Received[] = [];
  const http = createServer(async (incoming, outgoing) => {
    const { method = "", url: path = "", headers } = incoming;
    const body = await readText(incoming).catch(() => "");
    const draw = received.filter((earlier) => earlier.body === body).length;
    received.push({ method, path, headers, body });
    const [status, reply] = body === "" ? [200, catalog()] : answer(path, JSON.parse(body), draw);
    outgoing.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
  });
  await once(http.listen(port, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    received,
    close() {
      http.close();
      http.closeAllConnections();
    },
  };
}

function catalog() {
  return { data: MODELS.map((id) => ({ id })), models: MODELS.map((name) => ({ name })) };
}

/** `draw` counts the earlier requests with the same body. */
function answer(path: string, body, draw: number): [number, object] {
  if (path === "/answer") {
    return [200, { output: `The shop says: ${body.input}`, contexts: ["We open at nine."] }];
  }
  if (path.includes("/embed")) return [200, vectors(body.input)];

  const model = body.model ?? /models\/(\w+)/.exec(path)?.[1];
  const turns: string[] = body.contents
    ? body.contents.map(({ parts }) => parts[0].text)
    : body.messages.filter(({ role }) => role !== "system").map(({ content }) => content);
  const [text] = turns;
  const status = FAULTS[model] ?? (text.includes("[fault]") ? 500 : 200);
  if (status !== 200) return [status, { error: { message: `Scripted fault ${status}.` } }];

  const schema =
    body.response_format?.json_schema?.schema ??
    body.output_config?.format.schema ??
    body.generationConfig?.responseJsonSchema ??
    body.format;
  const invalid = text.includes("[invalid]") || (text.includes("[repair]") && turns.length === 1);
  let content = output(model, turns.at(-1));
  if (schema) content = invalid ? "It is fine." : verdict(model, text, schema, draw);
  return [200, inDialect(path, content)];
}

function output(model: string, question: string): string {
  const poor = model === "weak" || question.startsWith("Be curt");
  return `${poor ? "Dunno" : "Gladly: see help page"} ${numberOf(model, question) % 1000}.`;
}

function vectors(texts: string[]) {
  const embeddings = texts.map((text) => [...hash("sha256", text, "buffer").subarray(0, 4)]);
  return {
    embeddings,
    prompt_eval_count: 7 * texts.length,
    data: embeddings.map((embedding, index) => ({ index, embedding })),
    usage: { prompt_tokens: 7 * texts.length },
  };
}

function inDialect(path: string, text: string) {
  if (path.endsWith("/messages")) {
    const usage = { input_tokens: 100, output_tokens: 20 };
    return { content: [{ type: "text", text }], stop_reason: "end_turn", usage };
  }
  if (path.endsWith(":generateContent")) {
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20 };
    return {
      candidates: [{ content: { parts: [{ text }] }, finishReason: "STOP" }],
      usageMetadata,
    };
  }
  if (path.endsWith("/api/chat")) {
    const counts = { prompt_eval_count: 100, eval_count: 20 };
    return { message: { content: text }, done: true, done_reason: "stop", ...counts };
  }
  const usage = { prompt_tokens: 100, completion_tokens: 20 };
  return { choices: [{ message: { content: text }, finish_reason: "stop" }], usage };
}
