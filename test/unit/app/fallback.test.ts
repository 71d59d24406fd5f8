import assert from "node:assert/strict";
import { parseSuite } from "../../../src/core/suite/parse-suite";
import { scores } from "../../harness/model-server";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

const JUDGE = "openai-compatible:judge";
const SPARE = "openai-compatible:claude-spare";
const suite = { fallback: [SPARE], retries: 0 };

describe("fallbacks", () => {
  const bench = useJudge();
  const callsTo = (model) =>
    bench.server.requests.filter(({ body }) => body.model === model).length;

  /** The judge fails as `fault` says, and the spare always gives 10. */
  function judgeFails(fault) {
    bench.server.respond = (request) =>
      request.body.model === "judge" ? (fault(request) ?? scores(request, 1)) : scores(request, 10);
  }

  it("takes only the rows that the judge failed, records who answered, and warns", async () => {
    judgeFails((request) => (rowNumber(request) === 1 ? { status: 500 } : undefined));
    const rows = numberedRows(3).map((row) => ({ ...row, model: "claude-3" }));
    const { outcomes, view } = await bench.judge(rows, suite);
    assert.deepEqual(
      outcomes.map(({ verdict }) => [verdict.score, verdict.judges, verdict.warnings.length]),
      [
        [0, [JUDGE], 0],
        [1, [SPARE], 1],
        [0, [JUDGE], 0],
      ],
    );
    assert.match(view.overview().notices[0], /Mixed judges: \S+claude-spare judged 1 row/);
  });

  it("buys nothing twice, and never passes a fallback's reply off as the judge's", async () => {
    judgeFails(() => ({ status: 500 }));
    await bench.judge(numberedRows(1), suite);
    judgeFails(() => undefined);
    const again = await bench.judge(numberedRows(1), suite);
    assert.deepEqual([again.summary.calls, again.verdict.judges], [0, [SPARE]]);
    const alone = await bench.judge(numberedRows(1));
    assert.deepEqual([alone.verdict.score, alone.verdict.judges], [0, [JUDGE]]);
  });

  for (const [status, calls] of [
    [401, 1],
    [500, 5],
  ]) {
    it(`drops a judge that answers ${status} to everything, and says so`, async () => {
      judgeFails(() => ({ status }));
      const { end, summary } = await bench.judge(numberedRows(20), { ...suite, concurrency: 1 });
      assert.deepEqual([end.state, summary.scored, callsTo("judge")], ["complete", 20, calls]);
      assert.match(end.notices[0], /judge was dropped/);
    });
  }

  it("drops a judge that keeps refusing, without waiting out every row's retries", async () => {
    judgeFails(() => ({ status: 429, headers: { "retry-after": "2" } }));
    const { end, summary } = await bench.judge(numberedRows(50), { ...suite, retries: 20 });
    assert.deepEqual([end.state, summary.judges], ["complete", { [SPARE]: 50 }]);
  });

  it("stops when no model is left", async () => {
    bench.server.respond = () => ({ status: 401 });
    const { end, summary } = await bench.judge(numberedRows(20), { ...suite, concurrency: 1 });
    assert.deepEqual([end.error.code, summary.errors, summary.calls], ["auth", 0, 2]);
  });

  it("is never the offline heuristic", () => {
    assert.match(parseSuite("fallback: [offline]").problems[0].message, /cannot be offline/);
  });
});
