import assert from "node:assert/strict";
import { judgelens } from "./command";
import type { ModelServer } from "./model-server";
import { waitFor } from "./wait";

const JUDGE = "openai-compatible:judge";

export interface JobJson {
  id: string;
  state: string;
  done: number;
  runId: string | null;
  summary: Record<string, unknown> | null;
  error: { code: string } | null;
}

export interface RowJson {
  id: string;
  status: string;
  score: number | null;
  error: { code: string; message: string } | null;
}

interface Options {
  flags?: string[];
  /** For the judge. */
  key?: string;
}

const running = new Set<ReturnType<typeof judgelens>>();

/** Kills the services and workers that are left. */
export async function stopCluster(): Promise<void> {
  for (const { child } of running) child.kill("SIGKILL");
  await Promise.all(running);
  running.clear();
}

/** In a folder of its own, as on another machine. */
async function start(
  command: string,
  store: string,
  judge: ModelServer,
  { flags = [], key }: Options,
) {
  const common = ["--store", store, "--judge", JUDGE, "--base-url", judge.baseUrl];
  const exit = judgelens([command, ...common, ...flags], {
    env: key ? { OPENAI_COMPATIBLE_API_KEY: key } : {},
  });
  running.add(exit);
  let log = "";
  exit.child.stderr.on("data", (text) => (log += text));
  const greeting = await new Promise<string>((resolve, reject) => {
    exit.child.stdout.once("data", resolve);
    void exit.then(({ stderr }) => reject(new Error(`${command} ended: ${stderr}`)));
  });
  return { child: exit.child, exit, greeting, log: () => log };
}

export function startWorker(store: string, judge: ModelServer, options: Options = {}) {
  return start("worker", store, judge, options);
}

export async function startService(
  store: string,
  judge: ModelServer,
  { flags = [] }: Options = {},
) {
  const own = ["--port", "0", "--rate-limit", "1000000"];
  const { greeting } = await start("serve", store, judge, { flags: [...own, ...flags] });
  const api = `${/http:\S+/.exec(greeting)?.[0]}/api/v1`;

  async function send<Body = JobJson>(path: string, body?: object, headers = {}) {
    const post = body && {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
    };
    const response = await fetch(api + path, post);
    return { status: response.status, body: (await response.json()) as Body };
  }
  const job = async (id: string) => (await send(`/jobs/${id}`)).body;
  const page = async (id: string, offset: number) =>
    (
      await send<{ rows: RowJson[]; next: number | null }>(
        `/jobs/${id}/rows?offset=${offset}&limit=500`,
      )
    ).body;

  return {
    send,
    job,
    page,
    async submit(rows: object[]) {
      const { status, body } = await send("/jobs", { rows });
      assert.equal(status, 202, JSON.stringify(body));
      return body.id;
    },
    ended: (id: string) =>
      waitFor(
        "the job to end",
        async () => {
          const now = await job(id);
          return now.state !== "queued" && now.state !== "running" && now;
        },
        120_000,
      ),
    async rows(id: string) {
      const rows: RowJson[] = [];
      for (let offset: number | null = 0; offset !== null;) {
        const { rows: more, next } = await page(id, offset);
        rows.push(...more);
        offset = next;
      }
      return rows;
    },
  };
}
