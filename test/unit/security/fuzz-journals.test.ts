import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { prepareMerge, writeMerge } from "../../../src/app/gate/shards/merge-shards";
import { gateStoredRun } from "../../../src/app/gate/stored-gate";
import { listRuns } from "../../../src/app/history/run-entries";
import { openRun } from "../../../src/app/history/stored-runs";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { INDEX_NAME } from "../../../src/store/index-file";
import { journalPath } from "../../../src/store/journal-paths";
import { startModelServer } from "../../harness/model-server";
import { scratchFolder } from "../../harness/scratch";
import { graded, gradedRows } from "../pipeline/project";
import { NO_KEYS } from "../support/judging";
import { fuzz, FUZZ_TIMEOUT_MS, unlessRefused } from "./fuzz";

const ROWS = 3;

describe("a damaged journal", function () {
  this.timeout(FUZZ_TIMEOUT_MS);
  let workspace: Workspace;
  let source, runId: string, path: string, journal: string;

  async function gateOf(shard: string) {
    writeFileSync(path, shard);
    const into = new Workspace(workspace.root, join(workspace.root, "merged"));
    const merge = await prepareMerge({ source, shards: [path], workspace: into });
    const suite = { gate: { floors: { score: 9.5 } } };
    return gateStoredRun(await writeMerge(merge, into), { source, suite });
  }

  before(async () => {
    const server = await startModelServer(graded);
    workspace = new Workspace(scratchFolder({ "qa.jsonl": gradedRows(ROWS) }));
    source = fileSource(join(workspace.root, "qa.jsonl"));
    const suite = {
      judge: "openai-compatible:judge",
      baseUrl: server.baseUrl,
      checks: ["noSecrets"],
    };
    const subset = { shard: { index: 1, count: 1 } };
    const task = await prepare({
      kind: "evaluate",
      source,
      suite,
      subset,
      connection: NO_KEYS,
      workspace,
    });
    const [{ view }] = await task.start().finally(() => server.close());
    ({ runId } = view.header);
    path = journalPath(workspace.store, { runId });
    journal = readFileSync(path, "utf8");
  });

  it("is sound, and fails its gate, before it is damaged", async () => {
    const { passed, stages } = await gateOf(journal);
    assert.deepEqual([passed, stages[2].measures[0].rows], [false, ROWS]);
  });

  it("is listed and opened with no score that is off the scale, or is refused", () =>
    fuzz([journal], 60, async (text) => {
      writeFileSync(path, text);
      rmSync(join(workspace.store, INDEX_NAME), { force: true });
      await listRuns(workspace, {});
      const view = await unlessRefused(() => openRun(workspace, runId));
      for (const { id, score } of view?.rows() ?? []) {
        assert.ok(score === null || (score >= 0 && score <= 1));
        await unlessRefused(() => view.detail(id));
      }
      assert.ok(!Number.isNaN(view?.overview().summary.score));
    }));

  it("as a shard, passes no gate that it failed whole", () =>
    fuzz([journal], 60, async (text) => {
      const report = await unlessRefused(() => gateOf(text));
      assert.ok(!report?.passed);
    }));
});
