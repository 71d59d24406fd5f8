import type { Dispatcher } from "undici";

export interface HttpRequest {
  method: "GET" | "POST";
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

let agent: Promise<Dispatcher> | undefined;

/** undici takes a while to load, and a run that is all cached never needs it. */
async function createAgent(): Promise<Dispatcher> {
  const { Agent } = await import("undici");
  // The engine keeps the time, so that a slow local model can be given as long as it needs.
  return new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MAX_RESPONSE_BYTES });
}

export const directTransport: Transport = async ({ url, ...request }) => {
  agent ??= createAgent();
  const { origin, pathname, search } = new URL(url);
  const response = await (await agent).request({ origin, path: pathname + search, ...request });
  return {
    status: response.statusCode,
    headers: response.headers,
    text: await response.body.text(),
  };
};
