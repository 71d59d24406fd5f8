import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join, resolve } from "node:path";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { type Cost, timeProcess } from "./process";
import { CONCURRENCY, type Runner } from "./race";
import { type Job, passCount } from "./rows";
import type { Server } from "./server";

const CONFIG = `
prompts: ['{{output}}']
providers: [echo]
tests: file://rows.jsonl
defaultTest:
  options: { provider: 'openai:chat:judge' }
  assert: [{ type: llm-rubric, value: 'Correctly answers: {{input}}' }]
`;

export const SWITCHES = {
  PROMPTFOO_DISABLE_TELEMETRY: "1",
  PROMPTFOO_DISABLE_UPDATE: "1",
  PROMPTFOO_DISABLE_REMOTE_GENERATION: "true",
  PROMPTFOO_DISABLE_SHARING: "1",
};

const OLDEST_NODE = "22.22";
const SOME_ROWS_FAIL = 100;
const MOST_TRIES = 6;

/** Undefined unless `JUDGELENS_PROMPTFOO` names its installed command. */
export function promptfooCommand(): string | undefined {
  const command = process.env.JUDGELENS_PROMPTFOO;
  if (!command) return undefined;
  requireItsNode();
  requireNoNetwork();
  return resolve(command);
}

export async function promptfoo(
  server: Server,
  job: Job,
  mostRounds: number,
): Promise<Runner | undefined> {
  const command = promptfooCommand();
  if (!command) return undefined;
  const args = [command, "eval", "-j", `${CONCURRENCY}`, "--no-table", "--no-progress-bar"];
  const cwd = scratchFolder({ "promptfooconfig.yaml": CONFIG });
  const database = scratchFolder();

  async function evaluate(job: Job, cache: string) {
    writeFileSync(join(cwd, "rows.jsonl"), jsonl(job.rows.map((vars) => ({ vars }))));
    const passed = passCount(job);
    const { cost, stdout } = await timeProcess({
      args,
      cwd,
      env: {
        ...SWITCHES,
        PROMPTFOO_CONFIG_DIR: database,
        PROMPTFOO_CACHE_PATH: cache,
        OPENAI_BASE_URL: `${server.origin}/promptfoo/v1`,
        OPENAI_API_KEY: "unused",
      },
      exitCode: passed < job.rows.length ? SOME_ROWS_FAIL : 0,
    });
    const counts = ["passed", "failed", "error"].map((word) => countOf(word, stdout));
    assert.deepEqual(counts, [passed, job.rows.length - passed, 0], stdout);
    return { cost, calls: (await server.takeTraffic()).calls };
  }

  async function fromEmptyCache(job: Job): Promise<Cost> {
    const { cost, calls } = await evaluate(job, scratchFolder());
    assert.equal(calls, job.rows.length);
    return cost;
  }

  const cache = scratchFolder();
  /** A run may leave some replies out of its cache, so the first to make no call is the one timed. */
  async function fromFullCache(): Promise<Cost> {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const { cost, calls } = await evaluate(job, cache);
      if (calls === 0) return cost;
    }
    throw new Error(`promptfoo still made calls after ${MOST_TRIES} runs with one cache.`);
  }

  if (job.cached) return { name: "promptfoo", mostRounds, run: fromFullCache };
  // Its first run makes its database, which is not what is being timed.
  await fromEmptyCache({ rows: job.rows.slice(0, 1) });
  return { name: "promptfoo", mostRounds, run: () => fromEmptyCache(job) };
}

function countOf(word: string, summary: string): number {
  return Number(new RegExp(`([\\d,]+) ${word}`).exec(summary)?.[1].replaceAll(",", ""));
}

function requireItsNode(): void {
  if (process.versions.node.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0) return;
  throw new Error(
    `promptfoo needs Node ${OLDEST_NODE} or later, and all contenders run on one Node. ` +
      "Put such a Node first in PATH, and run the benchmarks again.",
  );
}

function requireNoNetwork(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.every((address) => address?.internal)) return;
  throw new Error(
    "promptfoo contacts its makers, so it is only run without a network. On Linux:\n" +
      "  unshare -rn sh -c 'ip link set lo up && npm run bench'",
  );
}
