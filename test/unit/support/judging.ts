import { textSource } from "../../../src/app/datasets/sources";
import { connectRun } from "../../../src/app/models/connect-run";
import { planRun } from "../../../src/app/plan/plan";
import { startRun } from "../../../src/app/run/live-run";
import { Workspace } from "../../../src/app/workspace/workspace";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

/** Gives each test of a `describe` its own model server and store, and a way to judge with them. */
export function useJudge() {
  const bench = { server: undefined as unknown as ModelServer, workspace: undefined, start, judge };
  beforeEach(async () => {
    bench.server = await startModelServer();
    bench.workspace = new Workspace(scratchFolder());
  });
  afterEach(() => bench.server.close());

  async function start(rows, suite = {}, { select = undefined, ...options } = {}) {
    const plan = await planRun({
      source: textSource("rows.jsonl", typeof rows === "string" ? rows : jsonl(rows)),
      suite: { judge: "openai-compatible:judge", baseUrl: bench.server.baseUrl, ...suite },
      select,
    });
    const models = await connectRun(plan, { key: async () => undefined });
    const records = [];
    const onRow = (record) => (records[record.index] = record);
    return {
      records,
      ...startRun({ plan, ...models, workspace: bench.workspace, onRow, ...options }),
    };
  }

  async function judge(rows, suite = {}, options = {}) {
    const { view, done, records } = await start(rows, suite, options);
    const end = await done;
    const outcomes = records.map((record) => record.outcome);
    const [{ verdict = undefined, error = undefined } = {}] = outcomes;
    return { view, end, records, outcomes, verdict, error, summary: view.overview().summary };
  }

  return bench;
}

export function numberedRows(count: number) {
  return Array.from({ length: count }, (_, n) => ({
    id: `r${n}`,
    input: `Question ${n}?`,
    output: `Answer ${n}.`,
  }));
}

/** Which of `numberedRows` a request is about. */
export function rowNumber(request: { text: string }) {
  return Number(/Question (\d+)\?/.exec(request.text)[1]);
}

/** Answers each request with the next of `answers`. */
export function inTurn(...answers) {
  return (request) => {
    const answer = answers.shift();
    return typeof answer === "function" ? answer(request) : answer;
  };
}

export function never() {
  return new Promise<never>(() => {});
}
