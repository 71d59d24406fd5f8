import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWith, judgeIn } from "./judgelens";
import { bundled, timeProcess } from "./process";
import { CONCURRENCY, type Runner } from "./race";
import { type Job, passCount } from "./rows";
import type { Server } from "./server";

/** The least that a client could do: send the very requests that JudgeLens sent, and read the scores. */
export async function barePool(server: Server, job: Job): Promise<Runner> {
  const cwd = folderWith(job);
  const requests = join(cwd, "requests.jsonl");
  await server.takeTraffic({ recordTo: requests });
  const { traffic: recorded } = await judgeIn(cwd, server, job);
  const args = [await bundled("pool-process"), server.origin, requests, String(CONCURRENCY)];
  return {
    name: "bare pool",
    async run() {
      const { cost, stdout } = await timeProcess({ args });
      const { calls, bytes } = await server.takeTraffic();
      assert.deepEqual([calls, bytes], [recorded.calls, recorded.bytes]);
      assert.equal(Number(stdout), passCount(job));
      return cost;
    },
  };
}
