import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

interface ObjectSchema {
  properties?: Record<string, ObjectSchema | undefined>;
}

interface ChatBody {
  model?: string;
  messages?: { role: string; content: string }[];
  response_format?: { type?: string; json_schema?: { schema?: ObjectSchema } };
  [parameter: string]: unknown;
}

export interface JudgeRequest {
  url: string;
  headers: IncomingHttpHeaders;
  body: ChatBody;
  /** All the messages, joined. */
  text: string;
  /** The criteria that the reply's schema asks for. */
  criteria: string[];
  pairwise: boolean;
}

/** A whole HTTP answer. A body that is not a string is sent as JSON. */
interface RawAnswer {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
  /** Closes the connection in place of an answer. */
  hangUp?: boolean;
}

/** Gives the content of the judge's message, or a whole HTTP answer. */
export type Respond = (request: JudgeRequest) => string | RawAnswer | Promise<string | RawAnswer>;

export interface ModelServer {
  /** Ends in `/v1`. */
  baseUrl: string;
  requests: JudgeRequest[];
  /** The most requests that were ever waiting for an answer together. */
  maxInFlight: number;
  respond: Respond;
  /** Rejects if `respond` ever threw, so that an assertion inside it fails the test. */
  close(): Promise<void>;
}

/** A pointwise reply that gives every criterion the same score. */
export function scores(request: Pick<JudgeRequest, "criteria">, score: number, reason?: string) {
  return reply(request.criteria, { reason: reason ?? `It earns ${score}.`, score });
}

/** A pairwise reply. `a` is for the answer shown first in this request. */
export function pairScores(
  request: Pick<JudgeRequest, "criteria">,
  a: number,
  b: number,
  reason?: string,
) {
  return reply(request.criteria, { reason: reason ?? `They earn ${a} and ${b}.`, a, b });
}

function reply(criteria: string[], judgment: object) {
  return JSON.stringify({ criteria: Object.fromEntries(criteria.map((name) => [name, judgment])) });
}

/** A reply that calls these tools, each given as its name and its arguments. */
export function calling(calls: [name: string, given?: object][], content: string | null = null) {
  const tool_calls = calls.map(([name, given = {}], index) => ({
    id: `call_${name}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(given) },
  }));
  const message = { role: "assistant", content, tool_calls };
  return { body: { choices: [{ message, finish_reason: "tool_calls" }] } };
}

const eights: Respond = (request) =>
  request.pairwise ? pairScores(request, 8, 8) : scores(request, 8);

/** Starts an OpenAI-compatible server on a free loopback port. */
export async function startModelServer(respond: Respond = eights): Promise<ModelServer> {
  const faults: unknown[] = [];
  let inFlight = 0;

  async function answer(incoming: IncomingMessage): Promise<RawAnswer> {
    // A client that hangs up while sending, as a cancelled run does, is no fault.
    const body = await readText(incoming).catch(() => undefined);
    if (body === undefined) return { status: 400 };
    try {
      const request = parseRequest(incoming, body);
      server.requests.push(request);
      const result = await server.respond(request);
      return typeof result === "string" ? { body: completion(request, result) } : result;
    } catch (fault) {
      faults.push(fault);
      return { status: 400, body: { error: { message: `The test server failed: ${fault}` } } };
    }
  }

  const http = createServer(async (incoming, outgoing) => {
    server.maxInFlight = Math.max(server.maxInFlight, ++inFlight);
    outgoing.once("close", () => inFlight--);
    const { status = 200, headers, body = "", hangUp } = await answer(incoming);
    if (hangUp) return void outgoing.destroy();
    outgoing.setHeader("content-type", "application/json");
    outgoing.writeHead(status, headers);
    outgoing.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");

  const server: ModelServer = {
    baseUrl: `http://127.0.0.1:${(http.address() as AddressInfo).port}/v1`,
    requests: [],
    maxInFlight: 0,
    respond,
    async close() {
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await closed;
      if (faults.length > 0) throw faults[0];
    },
  };
  return server;
}

function parseRequest(incoming: IncomingMessage, json: string): JudgeRequest {
  const body: ChatBody = json === "" ? {} : JSON.parse(json);
  const schema = body.response_format?.json_schema?.schema;
  const criteria = schema?.properties?.criteria?.properties ?? {};
  return {
    url: incoming.url ?? "",
    headers: incoming.headers,
    body,
    text: (body.messages ?? []).map((message) => message.content).join("\n"),
    criteria: Object.keys(criteria),
    pairwise: Object.values(criteria).some((criterion) => criterion?.properties?.a !== undefined),
  };
}

function completion(request: JudgeRequest, content: string) {
  return {
    id: "chatcmpl-test",
    object: "chat.completion",
    model: request.body.model,
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  };
}
