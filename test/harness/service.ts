import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { text as readText } from "node:stream/consumers";
import { judgelens } from "./command";
import type { ModelServer } from "./model-server";
import { scratchFolder } from "./scratch";
import { waitFor } from "./wait";

export const JUDGE = "openai-compatible:judge";

interface CallOptions {
  method?: string;
  /** Anything but a string is sent as JSON. */
  body?: unknown;
  key?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  json: ReturnType<typeof JSON.parse>;
}

export type TestService = Awaited<ReturnType<typeof startService>>;

/** Starts the built service on a free loopback port. Its store is in `cwd`. */
export async function startService(
  model: ModelServer,
  flags: string[] = [],
  { cwd = scratchFolder(), env = {} }: { cwd?: string; env?: Record<string, string> } = {},
) {
  const judge = ["--judge", JUDGE, "--base-url", model.baseUrl];
  const running = judgelens(["serve", "--port", "0", ...judge, ...flags], { cwd, env });
  const { child } = running;
  const said = await Promise.race([
    once(child.stdout, "data").then(String),
    running.then(({ stderr }) => stderr),
  ]);
  const port = Number(/listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(said)?.[1]);
  if (!port) throw new Error(`The service did not start: ${said}`);

  /** A path without a leading slash is under /api/v1. */
  async function call(path: string, options: CallOptions = {}): Promise<Answer> {
    const { body, key, signal, method = body === undefined ? "GET" : "POST" } = options;
    const outgoing = request({
      host: "127.0.0.1",
      port,
      path: path.startsWith("/") ? path : `/api/v1/${path}`,
      method,
      signal,
      headers: {
        ...(body !== undefined && { "content-type": "application/json" }),
        ...(key !== undefined && { authorization: `Bearer ${key}` }),
        ...options.headers,
      },
    }).end(typeof body === "string" ? body : JSON.stringify(body));
    const [incoming]: IncomingMessage[] = await once(outgoing, "response");
    const { statusCode: status = 0, headers } = incoming;
    const text = await readText(incoming);
    const json = headers["content-type"]?.includes("json") ? JSON.parse(text) : undefined;
    return { status, headers, text, json };
  }

  function ended(id: string, key?: string, timeoutMs?: number) {
    return waitFor(
      `job ${id} to end`,
      async () => {
        const { json } = await call(`jobs/${id}`, { key });
        return !["queued", "running"].includes(json.state) && json;
      },
      timeoutMs,
    );
  }

  function stop(signal: NodeJS.Signals = "SIGTERM") {
    child.kill(signal);
    return running.then((result) => result);
  }

  return { port, cwd, pid: child.pid, call, ended, stop };
}

/** Rows that differ from each other, and from those of any other topic. */
export function rowsAbout(topic: string, length: number) {
  return Array.from({ length }, (_, n) => ({ input: `${topic} ${n}?`, output: `Answer ${n}.` }));
}

/** A promise to hold a model's replies back with, and the way to let them go. */
export function hold() {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  return { released, release };
}
