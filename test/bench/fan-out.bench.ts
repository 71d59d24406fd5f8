import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileSource } from "../../src/app/datasets/sources";
import { prepare } from "../../src/app/prepare";
import { Workspace } from "../../src/app/workspace/workspace";
import type { Model } from "../../src/core/models/model";
import { scores } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { compare } from "./benchmark";

const ROWS = 5;
const SAMPLES = 2;
const CALLS = ROWS * SAMPLES;
const LATENCY_MS = 500;
const JUDGE = "openai-compatible:in-process";
const CRITERIA = ["helpfulness"];

const DATASET = jsonl(
  Array.from({ length: ROWS }, (_, n) => ({ input: `What is ${n} + 1?`, output: `${n + 1}` })),
);

function slowJudge() {
  const seen = { calls: 0, maxInFlight: 0 };
  let inFlight = 0;
  const model: Model = {
    name: JUDGE,
    endpoint: JUDGE,
    identity: JUDGE,
    paid: true,
    async complete() {
      seen.calls++;
      seen.maxInFlight = Math.max(seen.maxInFlight, ++inFlight);
      await sleep(LATENCY_MS);
      inFlight--;
      return { text: scores({ criteria: CRITERIA }, 8) };
    },
  };
  return { model, seen };
}

/** Times a whole run in a new folder, from its start until its journal and cache are written. */
async function timeRun(concurrency: number): Promise<number> {
  const folder = scratchFolder({ "sums.jsonl": DATASET });
  const { model, seen } = slowJudge();
  const task = await prepare({
    kind: "evaluate",
    connection: { key: async () => undefined, connected: () => model },
    workspace: new Workspace(folder),
    source: fileSource(join(folder, "sums.jsonl")),
    overrides: { judge: JUDGE, criteria: CRITERIA, samples: SAMPLES, concurrency },
  });

  const start = performance.now();
  const [{ view, end }] = await task.start();
  const elapsed = performance.now() - start;

  assert.equal(end.state, "complete");
  assert.equal(view.overview().summary.scored, ROWS);
  assert.deepEqual(seen, { calls: CALLS, maxInFlight: concurrency });
  return elapsed;
}

export default () =>
  compare({
    title: `${ROWS} rows × ${SAMPLES} samples, with a judge that takes ${LATENCY_MS} ms`,
    target: 9.9,
    rounds: 7,
    baseline: { name: "concurrency 1", measure: () => timeRun(1) },
    subject: { name: `concurrency ${CALLS}`, measure: () => timeRun(CALLS) },
  });
