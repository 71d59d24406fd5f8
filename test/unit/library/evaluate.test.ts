import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { EXAMPLES } from "../../../src/app/datasets/examples";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { PROJECT_ROOT } from "../../harness/project";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { judgeAll, library, registerJudge } from "./built";

const { evaluate, JudgeLensError } = library;
const ITEM = { input: "2 + 2?", output: "A good 4" };

describe("evaluate", () => {
  for (const { name, mode } of EXAMPLES) {
    it(`gives a row of the ${name} example, in ${mode}, what a dataset run gives it`, async () => {
      const read = (ending: string) =>
        readFileSync(join(PROJECT_ROOT, "examples", name + ending), "utf8");
      const item = JSON.parse(read(".jsonl").split("\n")[0]);
      const { dataset, ...suite } = parse(read(".judge.yaml"));
      const options = { judge: "offline", ...suite };
      const { mode: used, judge, spending, ...row } = await evaluate(item, options);
      assert.deepEqual([used, row.status], [mode, "scored"]);
      assert.deepEqual(row, (await judgeAll([item], options)).rows[0]);
    });
  }

  it("judges a pair in both orders", async () => {
    registerJudge("pairs");
    const item = { input: "Say it", output_a: "bad", output_b: "good" };
    const { winner, score, spending } = await evaluate(item, { judge: "custom:pairs" });
    assert.deepEqual([winner, score, spending.calls], ["b", 1, 2]);
  });

  it("heeds options that were changed since the last call", async () => {
    registerJudge("marks");
    const options = { judge: "custom:marks", passMark: 9 };
    assert.equal((await evaluate(ITEM, options)).pass, true);
    options.passMark = 10;
    assert.equal((await evaluate(ITEM, options)).pass, false);
  });

  const loop: Record<string, unknown> = { ...ITEM };
  loop.self = loop;
  const offline = { judge: "offline" };
  for (const [item, options, message] of [
    [{ input: "Hi" }, offline, /no "output"/],
    ["Hi", offline, /must be an object/],
    [loop, offline, /plain data/],
    [ITEM, null, /options must be an object/],
    [ITEM, { ...offline, critera: [] }, /options\.critera .* Did you mean criteria/],
    [ITEM, { ...offline, samples: 0 }, /options\.samples/],
    [ITEM, { ...offline, store: "here" }, /options\.store is for datasets/],
    [ITEM, { ...offline, keys: { openai: "k" } }, /origins to keys/],
    [ITEM, { judge: "custom:absent" }, /"absent" is not registered.*registerProvider/],
  ] as [never, never, RegExp][]) {
    it(`rejects with ${message}`, () =>
      assert.rejects(evaluate(item, options), (error: Error) => {
        assert.match(error.message, message);
        return error instanceof JudgeLensError;
      }));
  }

  it("rejects on a cancel, and tells the provider, even if that never replies", async () => {
    const abort = new AbortController();
    let told: AbortSignal;
    library.registerProvider({
      name: "silent",
      version: 1,
      complete({ signal }) {
        told = signal;
        abort.abort(new Error("Enough"));
        return new Promise(() => undefined);
      },
    });
    await assert.rejects(
      evaluate(ITEM, { judge: "custom:silent", signal: abort.signal }),
      /Enough/,
    );
    assert.equal(told.aborted, true);
  });

  it("gives a refused key as an error, and is not put off the next time", async () => {
    let calls = 0;
    library.registerProvider({
      name: "locked",
      version: 1,
      complete: () => Promise.reject(Object.assign(new Error(`No ${++calls}`), { status: 401 })),
    });
    for (const message of ["custom:locked failed: No 1", "custom:locked failed: No 2"]) {
      const { status, score, error } = await evaluate(ITEM, { judge: "custom:locked" });
      assert.deepEqual([status, score, error], ["error", null, { code: "auth", message }]);
    }
  });
});

describe("the library's keys", () => {
  let server: ModelServer;
  beforeEach(async () => (server = await startModelServer()));
  afterEach(() => {
    delete process.env.LIBRARY_TEST_KEY;
    return server.close();
  });
  const judge = () => ({
    model: "openai-compatible:m",
    baseUrl: server.baseUrl,
    apiKeyEnv: "LIBRARY_TEST_KEY",
  });
  const sent = () => server.requests.map(({ headers }) => headers.authorization);

  it("follow the variable that the program names", async () => {
    for (const key of ["first", "second"]) {
      process.env.LIBRARY_TEST_KEY = key;
      await evaluate(ITEM, { judge: judge() });
    }
    assert.deepEqual(sent(), ["Bearer first", "Bearer second"]);
  });

  it("go to a suite's address only when given for it", async () => {
    process.env.LIBRARY_TEST_KEY = "secret";
    const folder = scratchFolder({
      "a.jsonl": jsonl([ITEM]),
      "a.judge.yaml": JSON.stringify({ judge: judge() }),
    });
    const file = join(folder, "a.jsonl");
    await assert.rejects(judgeAll(file), /LIBRARY_TEST_KEY is not sent/);
    await judgeAll(file, { keys: { [server.baseUrl]: "given" } });
    assert.deepEqual(sent(), ["Bearer given"]);
  });
});
