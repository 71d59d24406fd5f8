import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { judgelens } from "../harness/command";
import { scores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { RATE_LIMITS } from "../unit/support/rate-limits";

const ROWS = 300;
const PER_SECOND = 20;
const LATENCY_MS = 50;
const MOST_REFUSALS = 60;
const MOST_RATIO = 1.25;

/** The first second's calls can all go at once. */
const IDEAL_MS = (1000 * (ROWS - PER_SECOND)) / PER_SECOND;

const REFUSAL = { status: 429, headers: { "retry-after": "1" }, body: {} };

async function meetsTarget(name: string): Promise<boolean> {
  const allows = RATE_LIMITS[name](PER_SECOND);
  const server = await startModelServer(async (request) => {
    if (!allows(performance.now())) return REFUSAL;
    await sleep(LATENCY_MS);
    return scores(request, 8);
  });
  const rows = Array.from({ length: ROWS }, (_, n) => ({ input: `${n} + 1?`, output: `${n + 1}` }));
  const cwd = scratchFolder({ "sums.jsonl": jsonl(rows) });
  const judge = ["--judge", "openai-compatible:m", "--base-url", server.baseUrl];

  const start = performance.now();
  const { stdout } = await judgelens(
    ["run", "sums.jsonl", ...judge, "--concurrency", "64", "--json"],
    { cwd },
  );
  const elapsed = performance.now() - start;
  await server.close();

  assert.equal(JSON.parse(stdout).summary.scored, ROWS);
  const refusals = server.requests.length - ROWS;
  const ratio = elapsed / IDEAL_MS;
  const met = refusals <= MOST_REFUSALS && ratio <= MOST_RATIO;
  console.log(
    `  ${name.padEnd(16)}${(elapsed / 1000).toFixed(1)} s, ${ratio.toFixed(2)}× the ideal, ` +
      `${refusals} refusals: ${met ? "met" : "MISSED"}`,
  );
  return met;
}

export default async function () {
  console.log(
    `\n${ROWS} rows at ${PER_SECOND} calls a second, from concurrency 64: ` +
      `at most ${MOST_RATIO}× the ideal and ${MOST_REFUSALS} refusals`,
  );
  const results = [];
  for (const name of Object.keys(RATE_LIMITS)) results.push(await meetsTarget(name));
  return results.every(Boolean);
}
