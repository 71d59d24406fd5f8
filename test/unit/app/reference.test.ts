import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { inTurn, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

const ROW = { input: "When do you open?", output: "At 9, with cake.", reference: "At 9, Mon-Fri." };

function reply(correctness: number, completeness: number, rest: object = {}) {
  const criteria = {
    correctness: { reason: `Right to ${correctness}.`, score: correctness },
    completeness: { reason: `Whole to ${completeness}.`, score: completeness },
  };
  return JSON.stringify({ ...rest, criteria });
}

describe("reference judging", () => {
  const bench = useJudge();

  it("asks for both lists before the scores, and shows the judge every reference", async () => {
    await bench.judge([{ ...ROW, reference: ["Nine.", " ", "09:00"] }]);
    const [{ body, text }] = bench.server.requests;
    const { required } = body.response_format.json_schema.schema as { required: string[] };
    assert.deepEqual(required, ["missing", "unsupported", "criteria", "feedback"]);
    assert.match(text, /\{"missing": \["<text>"\], "unsupported": \["<text>"\], "criteria"/);
    assert.match(text, /<<<REFERENCE 1 \w+>>>\nNine\.\n[^]*<<<REFERENCE 2 \w+>>>\n09:00\n/);
  });

  it("tells a list that is empty from one that the judge left out", async () => {
    bench.server.respond = inTurn(reply(8, 8), reply(8, 8, { missing: [], unsupported: null }));
    const rows = [ROW, { ...ROW, input: "And tomorrow?" }];
    const { outcomes, summary } = await bench.judge(rows, { concurrency: 1 });
    assert.deepEqual(
      outcomes.map(({ verdict }) => verdict.findings),
      [
        { mode: "reference", missing: null, unsupported: null },
        { mode: "reference", missing: [], unsupported: null },
      ],
    );
    assert.equal(summary.calls, 2);
  });

  it("takes each list from the most typical sample that has it", async () => {
    bench.server.respond = inTurn(
      reply(10, 10, { missing: ["far"], unsupported: ["far"] }),
      reply(4, 4, { missing: [" the days ", "", "the days"] }),
      reply(1, 1, { missing: ["near"], unsupported: ["cake"] }),
    );
    const { verdict } = await bench.judge([ROW], { samples: 3, concurrency: 1 });
    // The mean is 5: the second sample is 1 away, the third 4 and the first 5.
    assertNear(verdict.score, 4 / 9);
    assert.deepEqual(verdict.findings.missing, ["the days"]);
    assert.deepEqual(verdict.findings.unsupported, ["cake"]);
    assert.equal(verdict.feedback, "Missing: the days\nUnsupported: cake");
  });

  it("reports no lists for a row without a reference", async () => {
    bench.server.respond = () => reply(8, 8, { missing: [], unsupported: ["all of it"] });
    const { verdict } = await bench.judge([{ ...ROW, reference: "" }], { mode: "reference" });
    assert.deepEqual(verdict.findings, { mode: "reference", missing: null, unsupported: null });
  });

  it("asks once for the repair of a list that is not one, and then gives no score", async () => {
    bench.server.respond = () => reply(8, 8, { missing: "the days" });
    const { error, summary } = await bench.judge([ROW]);
    assert.match(error.message, /missing must be a list of texts/);
    assert.deepEqual([summary.score, summary.calls], [null, 2]);
  });

  it("finds a row by the words of its lists", async () => {
    bench.server.respond = () => reply(8, 8, { missing: ["weekdays"], feedback: "Fine." });
    const { view } = await bench.judge([ROW]);
    const found = async (search) =>
      (await view.list({ sort: "line", filter: "all", search })).length;
    assert.deepEqual([await found("weekdays"), await found("weekends")], [1, 0]);
  });

  it("prints the lists in run --json, and the same again from the cache", async () => {
    const lists = { missing: ["Monday to Friday"], unsupported: ["There is cake"] };
    bench.server.respond = () => reply(7, 4, { ...lists, feedback: "Name the days." });
    const cwd = scratchFolder({ "rows.jsonl": jsonl([ROW]) });
    const flags = ["--judge", "openai-compatible:m", "--base-url", bench.server.baseUrl, "--json"];
    for (const calls of [1, 0]) {
      const { stdout } = await judgelens(["run", "rows.jsonl", ...flags], { cwd });
      const { mode, rows, summary } = JSON.parse(stdout);
      assert.deepEqual([mode, summary.calls], ["reference", calls]);
      // (6/9 + 3/9) / 2
      assertNear(rows[0].score, 0.5);
      assert.deepEqual(rows[0].findings, { mode: "reference", ...lists });
      assert.equal(rows[0].feedback, "Name the days.");
    }
  });
});
