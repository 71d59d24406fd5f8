import { textSource } from "../../../src/app/datasets/sources";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

export const NO_KEYS = { key: async () => undefined };

/** Starts a task, and gives its first run as soon as it has begun. */
export async function follow(task, signal?: AbortSignal, onRow?) {
  const records = [];
  let view;
  let progress;
  const ending = task.start({
    signal,
    onEvent(event) {
      if (event.type === "start") view ??= event.runs[0].view;
      if (event.type === "progress") progress = event.progress;
      if (event.type !== "row" || event.run.view !== view) return;
      records[event.record.index] = event.record;
      onRow?.(event.record);
    },
  });
  // A task that cannot start sends no event, and rejects.
  if (!view) await ending;
  return { records, view, done: ending.then(([{ end }]) => end), pauseMs: () => progress.pauseMs };
}

/** Gives each test of a `describe` its own model server and store, and a way to judge with them. */
export function useJudge() {
  const bench = {
    server: undefined as unknown as ModelServer,
    workspace: undefined,
    request,
    start,
    judge,
  };
  beforeEach(async () => {
    bench.server = await startModelServer();
    bench.workspace = new Workspace(scratchFolder());
  });
  afterEach(() => bench.server.close());

  function request(rows, suite = {}) {
    return {
      source: textSource("rows.jsonl", typeof rows === "string" ? rows : jsonl(rows)),
      suite: { judge: "openai-compatible:judge", baseUrl: bench.server.baseUrl, ...suite },
      connection: NO_KEYS,
      workspace: bench.workspace,
    };
  }

  async function start(
    rows,
    suite = {},
    { signal = undefined, onRow = undefined, ...options } = {},
  ) {
    return follow(
      await prepare({ kind: "evaluate", ...request(rows, suite), ...options }),
      signal,
      onRow,
    );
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
