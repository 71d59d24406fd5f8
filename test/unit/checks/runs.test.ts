import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

const SLOW = { regex: "^(a+)+$" };
const ENDLESS = `${"a".repeat(60)}!`;

const ROWS = [
  { input: "1", output: '{"refund": 5}' },
  { input: "2", output: '{"refund": "five"}' },
  { input: "3", output: "No.", checks: [{ regex: "^Yes" }] },
];

const SUITE = `checks:
  - contains: refund
  - jsonSchema: { properties: { refund: { type: number } } }
`;

describe("a run with checks", () => {
  const bench = useJudge();

  function run(files: Record<string, string>) {
    const judge = ["--judge", "openai-compatible:judge", "--base-url", bench.server.baseUrl];
    return judgelens(["run", "rows.jsonl", ...judge, "--json"], { cwd: scratchFolder(files) });
  }

  it("scores a failed row 0, keeps it in the mean, and saves its call", async () => {
    const { code, stdout } = await run({ "rows.jsonl": jsonl(ROWS), "rows.judge.yaml": SUITE });
    const { rows, summary } = JSON.parse(stdout);
    assert.deepEqual([code, bench.server.requests.length, summary.scored], [0, 1, 3]);
    // The judge gives 8 on 1 to 10, which is 7/9; the mean of 7/9, 0 and 0 is 7/27.
    assert.equal(summary.score.toFixed(6), "0.259259");
    assert.deepEqual(rows[1].checkResults, [
      { name: 'contains "refund"', pass: true },
      { name: "JSON Schema", pass: false, reason: "The value at /refund must be number." },
    ]);
    assert.deepEqual(summary.checks, {
      rows: 3,
      failed: 2,
      failures: [
        { name: "JSON Schema", rows: 2 },
        { name: 'contains "refund"', rows: 1 },
        { name: "matches /^Yes/", rows: 1 },
      ],
    });
  });

  it("calls nothing when the suite's schema is bad", async () => {
    const suite = SUITE.replace("number", "numeral");
    const { code, stderr } = await run({ "rows.jsonl": jsonl(ROWS), "rows.judge.yaml": suite });
    assert.deepEqual([code, bench.server.requests.length], [2, 0]);
    assert.match(stderr, /rows.judge.yaml:3:5: checks\[1\] is not a valid JSON Schema/);
  });

  it("makes a slow pattern its row's error, and goes on", async () => {
    const rows = [ENDLESS, "aaa"].map((output) => ({ input: output, output }));
    const { error, outcomes } = await bench.judge(rows, { checks: [SLOW] });
    assert.equal(error.code, "check");
    assert.match(error.message, /took more than 1 s/);
    assert.equal(outcomes[1].verdict.pass, true);
  });

  it("can be cancelled while a pattern is running", async () => {
    // The second row needs no worker and no call, so it ends while the first is held up.
    const rows = [
      { input: "1", output: ENDLESS, checks: [SLOW] },
      { input: "2", output: "No.", checks: ["json"] },
    ];
    const cancel = new AbortController();
    const statuses = [];
    function onRow({ index, outcome }) {
      statuses[index] = outcome.status;
      cancel.abort();
    }
    await bench.judge(rows, {}, { onRow, signal: cancel.signal });
    assert.deepEqual(statuses, ["skipped", "scored"]);
  });
});
