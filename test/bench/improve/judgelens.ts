import assert from "node:assert/strict";
import { join } from "node:path";
import { textSource } from "../../../src/app/datasets/sources";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { CRITERION, scriptedModels } from "./models";
import { FIRST_PROMPT, type Row, type ScriptedTask } from "./tasks";

/** Runs the task behind `judgelens improve`, with an empty store. Without `calls`, its default holds. */
export async function runJudgeLens(task: ScriptedTask, rows: Row[], seed: number, calls?: number) {
  const server = await startModelServer(scriptedModels(task));
  try {
    const folder = scratchFolder({ "reply.md": FIRST_PROMPT });
    const spec = (name: string) => ({
      model: `openai-compatible:${name}`,
      baseUrl: server.baseUrl,
    });
    const improving = await prepare({
      kind: "improve",
      source: textSource("rows.jsonl", jsonl(rows)),
      suite: {
        prompt: join(folder, "reply.md"),
        target: spec("target"),
        judge: spec("judge"),
        writer: spec("writer"),
        criteria: [{ name: CRITERION, description: "The reply is right.", scale: "binary" }],
        ...(calls && { budget: { calls } }),
      },
      connection: { key: async () => undefined },
      workspace: new Workspace(folder),
      seed,
    });
    const report = await improving.start();
    assert.deepEqual([report.state, report.error, report.shortfall], ["complete", null, null]);
    assert.equal(report.calls, server.requests.length);
    assert.ok(report.calls <= report.budget.calls);
    return report;
  } finally {
    await server.close();
  }
}
