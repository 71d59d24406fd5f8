import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { planRuns } from "../../../src/app/plan/plan";
import { locate } from "../../../src/app/plan/suite-files";
import { connectVariants, estimateVariants, startVariants } from "../../../src/app/variants";
import { Workspace } from "../../../src/app/workspace/workspace";
import { judgelens } from "../../harness/command";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

export const NODE_APP = [process.execPath, "app.cjs"];

/** A program that has its `row`, and notes each start in `starts.log`. */
export function app(body: string) {
  return `const fs = require("fs");
    const row = JSON.parse(fs.readFileSync(0, "utf8"));
    fs.appendFileSync("starts.log", process.pid + "\\n");
    ${body}`;
}

/** Gives each test a model server, and projects that are judged by it. */
export function useProjects() {
  const bench = { server: undefined as unknown as ModelServer, project };
  beforeEach(async () => (bench.server = await startModelServer()));
  afterEach(() => bench.server.close());

  function project(suite: object, files = {}, rows: object[] = [{ id: "r", input: "Why?" }]) {
    const judge = { model: "openai-compatible:judge", baseUrl: bench.server.baseUrl };
    const cwd = scratchFolder({
      "a.jsonl": jsonl(rows),
      "a.judge.yaml": JSON.stringify({ judge, ...suite }),
      ...files,
    });
    const workspace = new Workspace(cwd);

    async function connect(key?: string) {
      const { datasetPath, ...found } = await locate(join(cwd, "a.jsonl"));
      const plans = await planRuns({ source: fileSource(datasetPath), suite: found.suite }, found);
      return connectVariants(plans, { key: async () => key });
    }

    /** The first variant's run. */
    async function run({ key = undefined, ...options } = {}) {
      const records = [];
      const onRow = (record) => (records[record.index] = record);
      const variants = await connect(key);
      const [{ view, done }] = startVariants([{ ...variants[0], workspace, onRow, ...options }]);
      const end = await done;
      return { view, end, records, error: records[0]?.outcome.error, ...view.overview().summary };
    }

    return {
      cwd,
      connect,
      run,
      estimate: async () => estimateVariants(await connect(), workspace),
      command: (flags: string[], env = {}) => judgelens(["run", "a.jsonl", ...flags], { cwd, env }),
      starts() {
        const log = join(cwd, "starts.log");
        return existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
      },
    };
  }
  return bench;
}
