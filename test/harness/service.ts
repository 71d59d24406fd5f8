import assert from "node:assert/strict";
import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { text as readText } from "node:stream/consumers";
import { judgelens } from "./command";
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

export interface RowJson {
  id: string;
  line: number;
  status: string;
  score: number | null;
  error: { code: string; message: string } | null;
}

/** Where the judge is. */
interface Server {
  baseUrl: string;
}

interface StartOptions {
  /** Default: a folder of its own, as on another machine. */
  cwd?: string;
  env?: Record<string, string>;
}

const kills: (() => Promise<unknown>)[] = [];

/** Kills the services and workers that are left. */
export async function stopAll(): Promise<void> {
  await Promise.all(kills.splice(0).map((kill) => kill()));
}

/** Resolves once the command has said that it is ready. */
async function start(command: string, model: Server, flags: string[], options: StartOptions) {
  const judge = ["--judge", JUDGE, "--base-url", model.baseUrl];
  const exit = judgelens([command, ...judge, ...flags], options);
  const { child } = exit;
  function stop(signal: NodeJS.Signals = "SIGTERM") {
    child.kill(signal);
    return exit.then((result) => result);
  }
  kills.push(() => stop("SIGKILL"));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const said = await Promise.race([
    once(child.stdout, "data").then(String),
    exit.then(({ stderr }) => assert.fail(`judgelens ${command} ended: ${stderr}`)),
  ]);
  return { child, exit, said, stop, log: () => log };
}

/** `key` is for the judge. */
export function startWorker(
  store: string,
  model: Server,
  { flags = [], key }: { flags?: string[]; key?: string } = {},
) {
  const env: Record<string, string> = key ? { OPENAI_COMPATIBLE_API_KEY: key } : {};
  return start("worker", model, ["--store", store, ...flags], { env });
}

/** Its rate limit lets a test poll a long job. */
export function startTeamService(
  store: string,
  model: Server,
  { flags = [], ...options }: StartOptions & { flags?: string[] } = {},
) {
  return startService(model, ["--store", store, "--rate-limit", "1000000", ...flags], options);
}

/** Starts the built service on a free loopback port. Its store is in `cwd`. */
export async function startService(
  model: Server,
  flags: string[] = [],
  { cwd = scratchFolder(), env }: StartOptions = {},
) {
  const { child, said, stop } = await start("serve", model, ["--port", "0", ...flags], {
    cwd,
    env,
  });
  const port = Number(/listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(said)?.[1]);
  assert.ok(port, said);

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

  function ended(id: string, key?: string, timeoutMs = 120_000) {
    return waitFor(
      `job ${id} to end`,
      async () => {
        const { json } = await call(`jobs/${id}`, { key });
        return !["queued", "running"].includes(json.state) && json;
      },
      timeoutMs,
    );
  }

  async function submit(rows: object[]): Promise<string> {
    const { status, text, json } = await call("jobs", { body: { rows } });
    assert.equal(status, 202, text);
    return json.id;
  }

  /** Of a job that has ended, page by page. */
  async function rows(id: string, limit = 500) {
    const all: RowJson[] = [];
    for (let offset: number | null = 0; offset !== null;) {
      const { json } = await call(`jobs/${id}/rows?offset=${offset}&limit=${limit}`);
      all.push(...json.rows);
      offset = json.next;
    }
    return all;
  }

  const job = async (id: string) => (await call(`jobs/${id}`)).json;
  return { port, cwd, pid: child.pid, call, submit, job, rows, ended, stop };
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
