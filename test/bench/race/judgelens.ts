import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { openRun } from "../../../src/app/history/stored-runs";
import { Workspace } from "../../../src/app/workspace/workspace";
import { builtFile } from "../../harness/project";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { type Cost, timeProcess } from "./process";
import { CONCURRENCY, type Runner } from "./race";
import { type Job, passes } from "./rows";
import type { Server, Traffic } from "./server";

/** Runs the built command in a folder, and checks every verdict in the journal that it leaves. */
export async function judgeIn(
  cwd: string,
  server: Server,
  { rows, cached = false, heapMegabytes }: Job,
): Promise<{ cost: Cost; traffic: Traffic; runId: string }> {
  const judge = ["--judge", "openai-compatible:judge", "--base-url", `${server.origin}/v1`];
  const flags = ["--criteria", "correctness", "--concurrency", String(CONCURRENCY)];
  const args = [builtFile("dist/cli.cjs", "build"), "run", "rows.jsonl", ...judge, ...flags];
  const limit = heapMegabytes ? [`--max-old-space-size=${heapMegabytes}`] : [];
  const { cost, stdout } = await timeProcess({ args: [...limit, ...args], cwd });

  const traffic = await server.takeTraffic();
  assert.equal(traffic.calls, cached ? 0 : rows.length);
  assert.ok(traffic.mostInFlight <= CONCURRENCY);
  const runId = /^Run (\S+)$/m.exec(stdout)?.[1] ?? "";
  const view = await openRun(new Workspace(cwd), runId);
  const summaries = view?.rows() ?? [];
  assert.equal(summaries.filter(({ line, pass }) => pass === passes(line - 1)).length, rows.length);
  return { cost, traffic, runId };
}

export function folderWith({ rows }: Job): string {
  return scratchFolder({ "rows.jsonl": jsonl(rows) });
}

/** Each round starts with an empty store, unless the job is a cached one. */
export async function judgelens(server: Server, job: Job, name = "JudgeLens"): Promise<Runner> {
  const cwd = folderWith(job);
  if (job.cached) await judgeIn(cwd, server, { rows: job.rows });
  return {
    name,
    async run() {
      const { cost } = await judgeIn(cwd, server, job);
      if (!job.cached) rmSync(join(cwd, ".judgelens"), { recursive: true });
      return cost;
    },
  };
}
