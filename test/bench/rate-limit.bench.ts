import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../src/core/stats/random";
import { judgelens } from "../harness/command";
import { type Respond, scores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import {
  atOnce,
  bucket,
  byChance,
  fixedWindow,
  type Limit,
  mixedTokens,
  NO_LIMIT,
  slidingWindow,
} from "../unit/support/server-limits";

const ROWS = 300;
const LATENCY_MS = 100;
const DEFAULT_CONCURRENCY = 16;
const TOKENS_A_SECOND = 30_000;

interface Job {
  rows?: number;
  mixedSizes?: boolean;
  flags?: string[];
}

/** Runs the built command. The time is from the server's first request until the command has ended. */
async function run(respond: Respond, { rows = ROWS, mixedSizes, flags = [] }: Job) {
  let start: number | undefined;
  const server = await startModelServer((request) => {
    start ??= performance.now();
    return respond(request);
  });
  const lines = Array.from({ length: rows }, (_, n) => ({
    input: `${n} + 1?`,
    output: `${n + 1}${mixedSizes ? " yes".repeat(mixedTokens(n)) : ""}`,
  }));
  const cwd = scratchFolder({ "sums.jsonl": jsonl(lines) });
  const judge = ["--judge", "openai-compatible:m", "--base-url", server.baseUrl];
  const { stdout } = await judgelens(["run", "sums.jsonl", ...judge, ...flags, "--json"], { cwd });
  const seconds = (performance.now() - start) / 1000;
  await server.close();
  return { seconds, requests: server.requests.length, ...JSON.parse(stdout) };
}

function report(name: string, figures: string, met: boolean): boolean {
  console.log(`  ${name.padEnd(30)}${figures}: ${met ? "met" : "MISSED"}`);
  return met;
}

interface Limited extends Job {
  limit: Limit;
  /** In seconds, given the tokens of all the calls that the server took. */
  ideal: (tokens: number) => number;
  mostRatio: number;
  mostRefusals?: number;
  latencyMs?: number;
}

async function underLimit(name: string, job: Limited): Promise<boolean> {
  const { limit, ideal, mostRatio, mostRefusals = Infinity, latencyMs = LATENCY_MS } = job;
  const random = seededRandom(1);
  let [busy, taken] = [0, 0];
  const { seconds, requests, summary } = await run(async (request) => {
    const tokens = request.text.length / 4;
    const refusal = limit({ now: performance.now(), busy, tokens, row: 0, random });
    if (refusal) {
      const headers = refusal.waitMs ? { "retry-after-ms": String(refusal.waitMs) } : undefined;
      return { status: refusal.status, headers, body: {} };
    }
    taken += tokens;
    busy++;
    await sleep(latencyMs);
    busy--;
    return scores(request, 8);
  }, job);

  assert.equal(summary.scored, ROWS);
  const [ratio, refusals] = [seconds / ideal(taken), requests - ROWS];
  const figures = `${seconds.toFixed(1)} s, ${ratio.toFixed(2)}× the ideal (at most ${mostRatio}×), ${refusals} refusals`;
  return report(name, figures, ratio <= mostRatio && refusals <= mostRefusals);
}

const inWaves = (calls: number) => () => (Math.ceil(ROWS / calls) * LATENCY_MS) / 1000;
const scattered = { ideal: inWaves(DEFAULT_CONCURRENCY), mostRatio: 2 };
/** The first second's calls can all go at once. */
const twentyASecond = {
  ideal: () => (ROWS - 20) / 20,
  mostRatio: 1.14,
  mostRefusals: 60,
  latencyMs: 50,
  flags: ["--concurrency", "64"],
};

const LIMITED: Record<string, Limited> = {
  "no limit, for comparison": { limit: NO_LIMIT, ...scattered },
  "429 to 10% by chance": { limit: byChance(0.1), ...scattered },
  "429 to 2% by chance": { limit: byChance(0.02), ...scattered },
  "503 to 10% by chance": { limit: byChance(0.1, 503), ...scattered },
  "4 calls at once": { limit: atOnce(4), ideal: inWaves(4), mostRatio: 1.3 },
  "1 call at once": { limit: atOnce(1), ideal: inWaves(1), mostRatio: 1.3 },
  "tokens, with exact hints": {
    limit: bucket(TOKENS_A_SECOND, TOKENS_A_SECOND, "exact", true),
    mixedSizes: true,
    ideal: (tokens) => tokens / TOKENS_A_SECOND - 1,
    mostRatio: 1.3,
  },
  "20 a second, fixed window": { limit: fixedWindow(20, 1000, 1000), ...twentyASecond },
  "20 a second, sliding window": { limit: slidingWindow(20, 1000, 1000), ...twentyASecond },
  "20 a second, bucket": { limit: bucket(20, 20, 1000), ...twentyASecond },
};

/** The first wave takes four times as long as the timeout. */
async function inTurn(): Promise<boolean> {
  const rows = 24;
  let queue: Promise<unknown> = Promise.resolve();
  const { seconds, requests, summary } = await run(
    (request) => (queue = queue.then(() => sleep(250))).then(() => scores(request, 8)),
    { rows, flags: ["--timeout", "1"] },
  );
  assert.equal(summary.scored, rows);
  const figures = `${seconds.toFixed(1)} s, ${requests} requests for ${rows} rows`;
  return report("answers in turn", figures, requests === rows);
}

async function stops(name: string, respond: Respond, job: Job, mostSeconds: number) {
  const { seconds, requests, summary, error } = await run(respond, job);
  const figures = `stops after ${seconds.toFixed(1)} s and ${requests} requests, with ${summary.errors} row errors`;
  const met = Boolean(error) && summary.errors === 0 && seconds <= mostSeconds;
  return report(`${name}, ${job.rows} rows`, figures, met);
}

export default async function () {
  console.log(`\n${ROWS} rows against servers with limits, and no row lost`);
  const results = [];
  for (const [name, job] of Object.entries(LIMITED)) results.push(await underLimit(name, job));

  console.log("\nServers that queue, hang or are down");
  results.push(await inTurn());
  // These only wait, so they can do it together. The command has half a second to write its results.
  const down = [10, 1000].flatMap((rows) => [
    stops("hangs", () => new Promise(() => {}), { rows, flags: ["--timeout", "5"] }, 2 * 5 + 0.5),
    stops("always 503", () => ({ status: 503 }), { rows }, 30),
  ]);
  return [...results, ...(await Promise.all(down))].every(Boolean);
}
