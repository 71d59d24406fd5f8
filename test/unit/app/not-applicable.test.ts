import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { compareRuns } from "../../../src/app/history/compare-runs";
import { openRun } from "../../../src/app/history/stored-runs";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { describeRun } from "../../../src/cli/output/run-summary";
import { contestOf } from "../../../src/core/compare/winner";
import { describeDoubt } from "../../../src/core/compare/wording";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { inTurn, numberedRows, useJudge } from "../support/judging";

const RUBRIC = [
  { id: "polite", text: "Is polite" },
  { id: "refund", text: "Names the refund's amount", allowNotApplicable: true },
];

/** One letter for each statement: yes, no, or a dash for not applicable. */
function reply(pattern: string) {
  const statements = [...pattern].map((letter, n) => ({
    id: RUBRIC[n].id,
    reason: letter === "-" ? "No refund was asked for." : letter,
    applicable: letter !== "-",
    met: letter === "y",
  }));
  return JSON.stringify({ statements });
}

/** Each row's output holds the pattern that the judge replies with. */
function rowsOf(...patterns: string[]) {
  return numberedRows(patterns.length).map((row, n) => ({ ...row, output: `[${patterns[n]}]` }));
}

const times = (count: number, pattern: string) => new Array<string>(count).fill(pattern);

describe("statements that are not applicable", () => {
  const bench = useJudge();
  beforeEach(() => {
    bench.server.respond = ({ text }) => reply(/\[([yn-]{2})\]/.exec(text)[1]);
  });

  it("leave the row's score and the statement's rate", async () => {
    const { outcomes, summary, verdict } = await bench.judge(rowsOf("y-", "yn", "yy"), {
      rubric: RUBRIC,
    });
    assert.deepEqual(
      outcomes.map((outcome) => outcome.verdict.score),
      [1, 0.5, 1],
    );
    assert.deepEqual([summary.criteria.refund.score, summary.criteria.refund.rows], [0.5, 2]);
    assert.deepEqual(verdict.inapplicable, { refund: "No refund was asked for." });
    assert.deepEqual(verdict.notes, [
      'Not applicable: "Names the refund\'s amount". No refund was asked for.',
    ]);
  });

  it("keep a line in the summary when they apply to no row", async () => {
    const { view } = await bench.judge(rowsOf("y-"), { rubric: RUBRIC });
    assert.match(await describeRun(view, bench.workspace), /refund +decided in no row/);
  });

  for (const mode of ["rubric", "conversation"]) {
    it(`make a row not applicable in ${mode} mode, if there are no others`, async () => {
      const rubric = RUBRIC.map((statement) => ({ ...statement, allowNotApplicable: true }));
      const rows = rowsOf("--").map((row) => ({ ...row, rubric }));
      const { outcomes, summary } = await bench.judge(rows, { mode });
      assert.deepEqual([outcomes[0].status, summary.score], ["not-applicable", null]);
    });
  }

  it("are refused for a statement that does not allow it", async () => {
    const { error } = await bench.judge(rowsOf("-y"), { rubric: RUBRIC });
    assert.match(error.message, /calls "polite" not applicable/);
  });

  it("are allowed by promptVersion: 2, except where a statement says otherwise", async () => {
    const suite = { rubric: RUBRIC, promptVersion: 2 };
    assert.equal((await bench.judge(rowsOf("-n"), suite)).verdict.score, 0);
    const rubric = [{ ...RUBRIC[0], allowNotApplicable: false }, RUBRIC[1]];
    assert.match((await bench.judge(rowsOf("-n"), { ...suite, rubric })).error.message, /"polite"/);
  });

  it("need more than half of the samples", async () => {
    const suite = { rubric: RUBRIC, stopWhenSettled: true };
    bench.server.respond = inTurn(...["y-", "yn", "y-"].map(reply));
    assert.equal((await bench.judge(rowsOf("a"), { ...suite, samples: 3 })).verdict.score, 1);
    bench.server.respond = inTurn(...["y-", "yn"].map(reply));
    assert.equal((await bench.judge(rowsOf("b"), { ...suite, samples: 2 })).verdict.score, 0.5);
  });

  it("never make a change read better, or a variant win", async () => {
    const run = async (pattern: string) => {
      const { view } = await bench.judge(rowsOf(...times(12, pattern)), { rubric: RUBRIC });
      return openRun(bench.workspace, view.header.runId);
    };
    const [base, dodged, fixed] = [await run("yn"), await run("y-"), await run("yy")];
    assert.equal(compareRuns(base, fixed).verdict, "better");
    const comparison = compareRuns(base, dodged);
    assert.equal(comparison.verdict, "inconclusive");
    assert.match(describeDoubt(comparison), /Statements that apply in only one of the runs/);
    assert.equal(compareRuns(await run("n-"), dodged).verdict, "better");

    const cell = { id: "r", hash: "h", status: "scored" } as const;
    const failing = { ...cell, score: 0.5, criteria: { polite: 1, refund: 0 } };
    const dodging = { ...cell, score: 1, criteria: { polite: 1 }, inapplicable: ["refund"] };
    const rows = Array.from({ length: 12 }, () => [failing, dodging]);
    assert.equal(contestOf(rows, 2).hasWon, false);
  });

  it("fail a gate, unless they did not apply in the baseline either", async () => {
    const root = scratchFolder({ "rows.jsonl": jsonl(rowsOf("y-", "yn", "yy")) });
    const path = join(root, "rows.jsonl");
    const start = async (kind) => {
      const task = await prepare({
        kind,
        ...bench.request([], { rubric: RUBRIC }),
        source: { ...fileSource(path), path },
        place: { suitePath: join(root, "rows.judge.yaml") },
        workspace: new Workspace(root),
      });
      return (await task.start()).report;
    };
    await start("baseline");
    assert.equal((await start("gate")).passed, true);
    writeFileSync(path, jsonl(rowsOf("y-", "y-", "yy")));
    const report = await start("gate");
    assert.equal(report.passed, false);
    assert.match(JSON.stringify(report), /1 row is missing a statement/);
  });
});
