import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";
import { assertNear } from "../support/near";
import { graded, replying, ROW } from "./replies";

describe("judgelens run on rows with contexts", () => {
  const bench = useJudge();

  it("takes each mean over the rows that it applies to, and pays once", async () => {
    const rows = [
      ROW,
      { ...ROW, id: "unreferenced", reference: undefined },
      { id: "declined", input: "Who won?", output: "No idea, sorry.", contexts: [] },
      { id: "bare", input: "Who lost?", output: "Nobody." },
    ];
    const declined = replying({ claims: [], criteria: graded(1) });
    bench.server.respond = (request) =>
      (request.text.includes("No idea") ? declined : replying())(request);
    const cwd = scratchFolder({ "rows.jsonl": jsonl(rows) });
    const judge = ["--judge", "openai-compatible:m", "--base-url", bench.server.baseUrl];
    const run = (...flags) => judgelens(["run", "rows.jsonl", ...judge, ...flags], { cwd });

    const { code, stdout } = await run("--json");
    const { mode, rows: results, summary } = JSON.parse(stdout);
    assert.deepEqual([code, mode, summary.scored, summary.calls], [1, "rag", 3, 3]);
    assert.match(results[3].error.message, /no "contexts"/);
    assert.deepEqual(results[0].findings.claims[2], {
      text: "Refunds take 2 days.",
      supported: false,
      contexts: [4],
      reason: "Why.",
      span: [40, 59],
    });
    assert.equal(
      results[2].notes[0],
      "Faithfulness is not applicable: the answer makes no claims.",
    );
    // The rows score 2/3, (1/2 + 1 + 1/2) / 3 and 0.
    assertNear(summary.score, 4 / 9);
    for (const [name, score, count] of [
      ["faithfulness", 1 / 2, 2],
      ["answer relevance", 2 / 3, 3],
      ["context precision", 1 / 2, 2],
      ["context recall", 2 / 3, 1],
    ] as const) {
      assertNear(summary.criteria[name].score, score);
      assert.equal(summary.criteria[name].rows, count);
    }

    const again = await run();
    assert.equal(bench.server.requests.length, 3);
    assert.match(again.stdout, /faithfulness .* 0\.50 in 2 rows\nanswer relevance .* 7\.0\n/);
    assert.match(again.stdout, /context recall .* 0\.67 in 1 row\n/);
  });

  it("says why a row is not applicable, and does not fail for it", async () => {
    const row = { question: "Who won?", answer: "No idea, sorry.", context: [] };
    const cwd = scratchFolder({ "rows.jsonl": jsonl([row]) });
    const flags = ["--judge", "offline", "--criteria", "faithfulness"];
    const { code, stdout } = await judgelens(["run", "rows.jsonl", ...flags], { cwd });
    assert.equal(code, 0);
    assert.match(stdout, /line 1 +Faithfulness is not applicable: the answer makes no claims/);
  });
});
