import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { cleanEnvironment } from "../../harness/environment";
import { startModelServer } from "../../harness/model-server";
import { PROJECT_ROOT } from "../../harness/project";
import { scriptedModels } from "./models";
import { gepaSplit, PASSES } from "./rules";
import { FIRST_PROMPT, type Row, type ScriptedTask } from "./tasks";

const SCRIPT = join(PROJECT_ROOT, "test", "bench", "improve", "run_gepa.py");

/** What gepa would return if it stopped before this iteration. */
export interface Checkpoint {
  /** What gepa's own budget counts: one for each row that it runs and scores. */
  rollouts: number;
  calls: number;
  prompt: string;
}

export interface GepaRun {
  validationRows: number;
  checkpoints: Checkpoint[];
}

/** A budget only tells gepa when to stop, so one run at the largest shows every smaller one. */
export async function runGepa(
  python: string,
  task: ScriptedTask,
  rows: Row[],
  seed: number,
): Promise<GepaRun> {
  const server = await startModelServer(scriptedModels(task));
  try {
    const split = gepaSplit(rows);
    const validationRows = split.validation.length;
    const rollouts = PASSES.most * validationRows;
    const job = { ...split, rollouts, seed, prompt: FIRST_PROMPT, baseUrl: server.baseUrl };
    const options = { env: cleanEnvironment(), maxBuffer: Infinity };
    const running = promisify(execFile)(python, [SCRIPT], options);
    running.child.stdin.end(JSON.stringify(job));
    const run: GepaRun = { ...JSON.parse((await running).stdout), validationRows };
    assert.equal(run.checkpoints.at(-1).calls, server.requests.length);
    return run;
  } finally {
    await server.close();
  }
}

/** gepa finishes the iteration in which a limit is reached, and so may overrun it. */
export function stoppedAt({ checkpoints }: GepaRun, unit: "rollouts" | "calls", limit: number) {
  const checkpoint = checkpoints.find((each) => each[unit] >= limit);
  assert.ok(checkpoint, `gepa's run ended before ${limit} ${unit}.`);
  return checkpoint;
}
