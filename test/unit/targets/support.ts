import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { locate } from "../../../src/app/plan/suite-files";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { judgelens } from "../../harness/command";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { follow } from "../support/judging";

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

    async function connect(key?: string, options = {}) {
      const { datasetPath, suite, suitePath } = await locate(join(cwd, "a.jsonl"));
      const connection = { key: async () => key };
      const request = {
        source: fileSource(datasetPath),
        suite,
        place: { suitePath },
        connection,
        workspace,
      };
      return prepare({ kind: "evaluate", ...request, ...options });
    }

    /** The first variant's run. */
    async function run({ key = undefined, signal = undefined, ...options } = {}) {
      const { view, done, records } = await follow(await connect(key, options), signal);
      const end = await done;
      return { view, end, records, error: records[0]?.outcome.error, ...view.overview().summary };
    }

    return {
      cwd,
      connect,
      run,
      estimate: async () => (await connect()).estimate(),
      command: (flags: string[], env = {}) => judgelens(["run", "a.jsonl", ...flags], { cwd, env }),
      starts() {
        const log = join(cwd, "starts.log");
        return existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
      },
    };
  }
  return bench;
}
