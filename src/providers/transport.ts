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

/** By the address of their proxy. */
const agents = new Map<string | undefined, Promise<Dispatcher>>();

/** undici takes a while to load, and a run that is all cached never needs it. */
async function createAgent(proxy: string | undefined): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent, Pool } = await import("undici");
  if (proxy === undefined) return new Agent(LIMITS);
  return new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    // Many proxies open tunnels for HTTPS alone.
    proxyTunnel: false,
    factory: (origin, options) => new Pool(origin, { ...options, ...LIMITS }),
  });
}

async function send({ url, ...request }: HttpRequest, proxy?: string): Promise<HttpResponse> {
  const agent = agents.get(proxy) ?? createAgent(proxy);
  agents.set(proxy, agent);
  const { origin, pathname, search } = new URL(url);
  const response = await (await agent).request({ origin, path: pathname + search, ...request });
  return {
    status: response.statusCode,
    headers: response.headers,
    text: await response.body.text(),
  };
}

/** This process's own connections. Those to other machines heed the proxy variables. */
export const directTransport: Transport = async (request) => {
  const url = new URL(request.url);
  const variable = proxyVariableFor(url);
  if (variable === undefined) return send(request);
  try {
    return await send(request, proxyAddress(variable));
  } catch (error) {
    throw blameProxy(error, variable, url);
  }
};
