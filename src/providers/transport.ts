import type { Dispatcher } from "undici";
import { blameProxy, proxyAddress, proxyVariableFor } from "./transport-proxy";

export interface HttpRequest {
  method: "GET" | "POST" | "PATCH";
  url: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  /** By lower-case name. */
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

/** Must not follow redirects, which could carry a key to another origin. */
export type Transport = (request: HttpRequest) => Promise<HttpResponse>;

const MAX_RESPONSE_BYTES = 32 * 1024 * 1024;

/** The engine keeps the time, so that a slow local model can be given as long as it needs. */
const LIMITS = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MAX_RESPONSE_BYTES };

/** It drops a byte-order mark. */
const UTF8 = new TextDecoder();

/** By the address of their proxy. */
const agents = new Map<string | undefined, Promise<Dispatcher>>();

/** undici takes a while to load, and a run that is all cached never needs it. */
async function createAgent(proxy: string | undefined): Promise<Dispatcher> {
  if (proxy === undefined) {
    const { default: Agent } = await import("undici/lib/dispatcher/agent.js");
    return new Agent(LIMITS);
  }
  const { proxyAgent } = await import("./proxy-agent");
  return proxyAgent(proxy, LIMITS);
}

async function send(request: HttpRequest, url: URL, proxy?: string): Promise<HttpResponse> {
  const agent = agents.get(proxy) ?? createAgent(proxy);
  agents.set(proxy, agent);
  return exchange(await agent, request, url);
}

/** Gathers the response by hand, as `request` would make a stream for each. */
function exchange(agent: Dispatcher, request: HttpRequest, url: URL): Promise<HttpResponse> {
  const { method, headers, body, signal } = request;
  const options = { origin: url.origin, path: url.pathname + url.search, method, headers, body };
  return new Promise((resolve, reject) => {
    const response: HttpResponse = { status: 0, headers: {}, text: "" };
    const chunks: Buffer[] = [];
    let underway: Dispatcher.DispatchController | undefined;
    const abort = (): void => underway?.abort(signal.reason as Error);
    signal.addEventListener("abort", abort);
    agent.dispatch(options, {
      onRequestStart(controller) {
        underway = controller;
        if (signal.aborted) abort();
      },
      onResponseStart(_, status, responseHeaders) {
        response.status = status;
        response.headers = responseHeaders;
      },
      onResponseData(_, chunk) {
        chunks.push(chunk);
      },
      onResponseEnd() {
        signal.removeEventListener("abort", abort);
        response.text = UTF8.decode(Buffer.concat(chunks));
        resolve(response);
      },
      onResponseError(_, error) {
        signal.removeEventListener("abort", abort);
        reject(error);
      },
    });
  });
}

/** This process's own connections. Those to other machines heed the proxy variables. */
export const directTransport: Transport = async (request) => {
  const url = new URL(request.url);
  const variable = proxyVariableFor(url);
  if (variable === undefined) return send(request, url);
  try {
    return await send(request, url, proxyAddress(variable));
  } catch (error) {
    throw blameProxy(error, variable, url);
  }
};
