import assert from "node:assert/strict";
import { once } from "node:events";
import { judgelens } from "./command";
import type { ModelServer } from "./model-server";
import { JUDGE, startService as startLoneService } from "./service";

export interface RowJson {
  id: string;
  status: string;
  score: number | null;
  error: { code: string; message: string } | null;
}

interface Options {
  flags?: string[];
  env?: Record<string, string>;
}

const kills: (() => Promise<unknown>)[] = [];

/** Kills the services and workers that are left. */
export async function stopCluster(): Promise<void> {
  await Promise.all(kills.splice(0).map((kill) => kill()));
}

/** In a folder of its own, as on another machine. `key` is for the judge. */
export async function startWorker(
  store: string,
  judge: ModelServer,
  { flags = [], key }: { flags?: string[]; key?: string } = {},
) {
  const common = ["--store", store, "--judge", JUDGE, "--base-url", judge.baseUrl];
  const exit = judgelens(["worker", ...common, ...flags], {
    env: key ? { OPENAI_COMPATIBLE_API_KEY: key } : {},
  });
  const { child } = exit;
  kills.push(() => {
    child.kill("SIGKILL");
    return exit;
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  await Promise.race([
    once(child.stdout, "data"),
    exit.then(({ stderr }) => assert.fail(`The worker ended: ${stderr}`)),
  ]);
  return { child, exit, log: () => log };
}

/** In a folder of its own, with shorthands for its jobs. */
export async function startService(
  store: string,
  judge: ModelServer,
  { flags = [], env }: Options = {},
) {
  const own = ["--store", store, "--rate-limit", "1000000"];
  const { call, ended, stop } = await startLoneService(judge, [...own, ...flags], { env });
  kills.push(() => stop("SIGKILL"));

  async function page(
    id: string,
    offset: number,
  ): Promise<{ rows: RowJson[]; next: number | null }> {
    return (await call(`jobs/${id}/rows?offset=${offset}&limit=500`)).json;
  }

  return {
    call,
    page,
    job: async (id: string) => (await call(`jobs/${id}`)).json,
    ended: (id: string) => ended(id, undefined, 120_000),
    async submit(rows: object[]): Promise<string> {
      const { status, text, json } = await call("jobs", { body: { rows } });
      assert.equal(status, 202, text);
      return json.id;
    },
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
