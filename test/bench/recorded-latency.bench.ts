import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { judgelens } from "../harness/command";
import { scores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { atMost } from "./race/race";

const LATENCY_MS = 150;
const ROWS = 100;
/** A call to a server on this machine takes a few milliseconds beyond the model's own time. */
const MOST_RATIO = 1.1;

export default async function () {
  console.log(`\nThe latency recorded for a ${LATENCY_MS} ms target: ${ROWS} rows that queue`);
  const model = await startModelServer(async (request) => {
    await sleep(LATENCY_MS);
    return request.body.model === "judge" ? scores(request, 8) : `About ${request.text}`;
  });
  const spec = (name: string) => ({ model: `openai-compatible:${name}`, baseUrl: model.baseUrl });
  // Ten calls a second hold every call in the limiter's queue.
  const limits = { concurrency: 16, requestsPerMinute: 600 };
  const cwd = scratchFolder({
    "rows.jsonl": jsonl(Array.from({ length: ROWS }, (_, n) => ({ input: `Question ${n}?` }))),
    "rows.judge.yaml": JSON.stringify({ judge: spec("judge"), target: spec("writer"), ...limits }),
  });
  async function run(name: string, calls: number): Promise<number> {
    const { summary } = JSON.parse(
      (await judgelens(["run", "rows.jsonl", "--json"], { cwd })).stdout,
    );
    const { mean, rows } = summary.targetLatencyMs;
    assert.deepEqual([summary.calls, rows], [calls, ROWS]);
    console.log(`  ${name.padEnd(16)}${mean.toFixed(1)} ms, in a run of ${summary.durationMs} ms`);
    return mean;
  }
  try {
    const first = await run("First run", 2 * ROWS);
    assert.equal(await run("From the cache", 0), first);
    return atMost(MOST_RATIO, first / LATENCY_MS, "× the model's own time");
  } finally {
    await model.close();
  }
}
