import assert from "node:assert/strict";
import { chooseRows } from "../../../src/core/datasets/subset";
import { formatBaseline, parseBaseline } from "../../../src/core/gate/baseline-file";
import { decideGate, rowsToJudge } from "../../../src/core/gate/decide";
import { makeBaseline } from "../../../src/core/gate/make-baseline";
import type { GateReport } from "../../../src/core/gate/report";
import { dropPValue, holm } from "../../../src/core/stats/drop-test";
import { checkSuite } from "../../../src/core/suite/check-suite";
import { against, evidenceFor, gate, type Result, times } from "./evidence";

const ERROR: Result = { status: "error", message: "The reply was cut off." };
const GOOD = times(20, 1);

const statuses = ({ stages }: GateReport) => stages.map(({ status }) => status).join(" ");
const rouge = (rougeL: number, score = 1) => ({ score, metrics: { rougeL } });
const failing = (...failedChecks: string[]) => ({ score: failedChecks[0] ? 0 : 1, failedChecks });

describe("the test of a drop", () => {
  const moves = (...runs: [number, number][]) => runs.flatMap((run) => times(...run)) as number[];
  const near = (value: number, expected: number, within = 1e-9) =>
    assert.ok(Math.abs(value - expected) < within, `${value} is not ${expected}`);

  it("agrees with SciPy's binomtest and permutation_test", () => {
    near(dropPValue(moves([27, -1], [9, 1], [100, 0])), 0.001966586511116475);
    near(dropPValue([-0.5, -0.25, -0.75, 0.25, -1, -0.5, 0.5, -0.25]), 0.08203125);
    near(dropPValue(moves([14, -1], [24, -0.5], [15, 0.5], [7, 1])), 0.0232, 0.001);
    assert.equal(dropPValue([1, 1, -1]), 1);
  });

  it("agrees with statsmodels on Holm's correction", () => {
    const expected = [0.09, 0.05, 0.09, 0.5, 0.05];
    const adjusted = holm([0.04, 0.01, 0.03, 0.5, 0.01], [1, 1, 1, 1, 1]);
    adjusted.forEach((pValue, index) => near(pValue, expected[index]));
  });

  it("agrees with the closed test of weighted Bonferroni tests, over all subsets in Python", () => {
    const expected = [0.035625, 0.02, 0.035625, 0.5];
    const adjusted = holm([0.03, 0.001, 0.02, 0.5], [0.8, 0.05, 0.1, 0.05]);
    adjusted.forEach((pValue, index) => near(pValue, expected[index]));
  });
});

describe("the gate's rules", () => {
  it("fails a confirmed drop, and lists the rows that fell most", () => {
    const report = gate(GOOD, [...times(9, 0.5), 0, ...times(10, 1)]);
    assert.equal(statuses(report), "skipped skipped failed skipped");
    assert.match(
      report.headline,
      /^Gate failed\. Score fell from 10\.0 to 7\.5 on 20 rows \(p = 0\.001/,
    );
    assert.deepEqual(report.stages[2].rows[0], {
      id: "r9",
      line: 10,
      preview: "Question 9?",
      kind: "dropped",
      message: "Score 10.0 → 1.0",
    });
  });

  it("tolerates a small drop, however sure", () => {
    assert.equal(gate(GOOD, times(20, 0.98)).status, "passed");
    assert.equal(gate(GOOD, times(20, 0.97)).status, "failed");
    assert.equal(gate(GOOD, times(20, 0.97), { gate: { tolerance: "5%" } }).status, "passed");
  });

  it("calls an unconfirmed drop inconclusive, with enough rows to settle it", () => {
    const after = [0, 0, ...times(18, 1)];
    const report = gate(GOOD, after);
    assert.deepEqual([report.passed, report.status], [true, "inconclusive"]);
    const needed = report.stages[2].measures[0].change?.rowsToSettle ?? 0;
    assert.match(report.headline, new RegExp(`About ${needed} rows would settle it`));
    const more = Array.from({ length: needed }, (_, row) => after[row % 20]);
    assert.equal(gate(times(needed, 1), more).status, "failed");

    assert.equal(gate(GOOD, after, { gate: { inconclusive: "fail" } }).passed, false);
    assert.equal(gate(GOOD, after, { gate: { rule: "threshold" } }).passed, false);
  });

  it("confirms five falls out of five, but not four", () => {
    assert.equal(gate(times(5, 1), times(5, 0.6)).status, "failed");
    assert.equal(gate(times(5, 1), [...times(4, 0.6), 1]).status, "inconclusive");
  });

  it("holds floors on the suite's scale, with or without a baseline", () => {
    const floored = (floors) => decideGate(evidenceFor(times(4, 2 / 3), { gate: { floors } }));
    assert.equal(floored({ tone: 7, passRate: 1 }).passed, true);
    assert.match(floored({ tone: 7.02 }).headline, /tone is 7\.00, below its floor of 7\.02/);
    assert.match(floored({ rougeL: 0.1 }).headline, /ROUGE-L cannot be checked, as no row has it/);
  });

  it("blocks only a check that newly fails, in an old row or an added one", () => {
    const before = [failing("json"), failing()];
    const same = gate(before, before);
    assert.equal(same.passed, true);
    assert.deepEqual(same.stages[0].notes, ["Failing as in the baseline: json (1 row)."]);
    for (const after of [
      [failing(), failing("json")],
      [failing("json", "short"), failing()],
      [...before, failing("json")],
    ]) {
      assert.equal(statuses(gate(before, after)), "failed skipped skipped skipped");
      assert.equal(rowsToJudge(against(before, after)).size, 0);
    }
    assert.equal(decideGate(evidenceFor(before)).passed, false);
  });

  it("lets no removed check hide a drop", () => {
    const checked = evidenceFor([...times(10, failing("valid JSON")), ...times(10, 1)], {
      checks: ["json"],
    });
    const { baseline } = makeBaseline(checked);
    const now = evidenceFor([...times(10, 1), ...times(10, 0)]);
    assert.equal(decideGate({ ...now, baseline }).status, "failed");
  });

  it("stops at metrics that fell", () => {
    const evidence = against(times(20, rouge(0.8)), times(20, rouge(0.5)));
    assert.equal(statuses(decideGate(evidence)), "skipped failed skipped skipped");
    assert.equal(rowsToJudge(evidence).size, 0);
  });

  it("judges the rows that moved either way, disagree or lie at the floor, and gives no mean", () => {
    const steady = { score: 1, metrics: { rougeL: 0.8, tokenF1: 0.8 } };
    const metrics = (rougeL, tokenF1) => ({ score: 1, metrics: { rougeL, tokenF1 } });
    const before = [
      ...times(20, steady),
      metrics(0.31, 0.31),
      metrics(0.95, 0.2),
      metrics(0.6, 0.6),
    ];
    const after = before
      .with(22, metrics(1, 1))
      .map((row) => ({ ...(row as object), hash: "new" }));
    const evidence = against(before, after, {
      gate: { judgeRows: 3, metrics: ["rougeL", "tokenF1"], floors: { rougeL: 0.3 } },
    });
    assert.deepEqual([...rowsToJudge(evidence)], ["r20", "r21", "r22"]);
    const { targeted, measures } = decideGate(evidence).stages[2];
    assert.deepEqual(targeted, { rows: 3, of: 23 });
    assert.deepEqual([measures[0].mean, measures[0].change?.paired], [null, 3]);
  });

  it("fails on another judge or other criteria, but not on another address", () => {
    const at = (port: number) => ({
      judge: "openai-compatible:m",
      baseUrl: `http://127.0.0.1:${port}/v1`,
    });
    const { baseline } = makeBaseline(evidenceFor(GOOD, at(1)));
    const under = (suite) => ({ ...evidenceFor(GOOD, { ...at(2), ...suite }), baseline });
    assert.equal(decideGate(under({})).passed, true);
    for (const [suite, why] of [
      [{ judge: "openai-compatible:n" }, /another judge/],
      [{ judge: "none" }, /another judge .*now no judge/],
      [{ criteria: ["clarity"] }, /other criteria \(tone; now clarity\)/],
      [{ criteria: [{ name: "tone", description: "Anything goes." }] }, /\(criteria\)/],
      [{ passMark: 2 }, /\(passMark\)/],
    ] as const) {
      assert.match(decideGate(under(suite)).headline, why);
      assert.equal(rowsToJudge(under(suite)).size, 0);
    }
  });

  it("passes with offline only when it was named", () => {
    const evidence = against(GOOD, GOOD, { judge: "offline" });
    assert.equal(decideGate(evidence).passed, true);
    assert.match(
      decideGate({ ...evidence, judgeNamed: false }).headline,
      /failed\. No judge is named/,
    );
  });

  it("refuses what it cannot apply", () => {
    assert.throws(() => decideGate(evidenceFor(GOOD)), /nothing to check/);
    for (const [section, why] of [
      [{ floors: { bleu: 0.5 } }, /gate\.floors\.bleu is not a metric.*rougeL.*tone/],
      [{ floors: { score: 0.7 } }, /must be on its scale, 1 to 10/],
      [{ floors: { similarity: 0.7 } }, /needs a model/],
      [{ floors: { winRate: 0.5 } }, /needs a gate\.tournament/],
      [{ floors: { score: 7 }, judgeRows: 5 }, /needs the mean of all rows/],
    ] as const) {
      assert.throws(() => evidenceFor(GOOD, { gate: section }), why);
    }
    const mistake = (section) => checkSuite({ gate: section }).mistakes[0].message;
    assert.match(mistake({ floor: {} }), /The keys are floors, tolerance/);
    assert.match(mistake({ tolerance: 2 }), /such as 2%/);
    assert.match(mistake({ tournament: {} }), /either a prompt or target, or stored outputs/);
  });
});

describe("rows that went missing", () => {
  for (const [what, result, why] of [
    ["deleted", undefined, /1 row is missing: in the baseline, but no longer in the dataset/],
    ["in error", ERROR, /1 row is in error/],
    ["no longer applicable", { status: "not-applicable" }, /now not applicable/],
    ["skipped", { status: "skipped" }, /did not get that far/],
    ["judged by a fallback", { score: 1, judges: ["openai:two"] }, /a fallback answered/],
  ] as const) {
    it(`fail the gate when ${what}, unless allowed`, () => {
      const after = GOOD.with(3, result as Result);
      assert.match(gate(GOOD, after).headline, why);
      assert.equal(gate(GOOD, after).passed, false);
      assert.equal(gate(GOOD, after, { gate: { allowMissing: "4%" } }).passed, false);
      const allowed = gate(GOOD, after, { gate: { allowMissing: 1 } });
      assert.equal(allowed.passed, true);
      assert.match(allowed.notices.join(), why);
    });
  }

  it("fail it when none is left, whatever is allowed", () => {
    const suite = { gate: { allowMissing: "100%" } };
    assert.match(gate(GOOD, times(20, ERROR), suite).headline, /failed\. No row is left/);
  });

  it("fail it when a budget cut the run short, whatever is allowed", () => {
    const evidence = against(GOOD, GOOD.with(0, { status: "skipped" }), {
      gate: { allowMissing: 5 },
    });
    Object.assign(evidence.run, { state: "stopped", error: { code: "budget", message: "Spent." } });
    assert.equal(decideGate(evidence).headline, "Gate failed. The run was cut short. Spent.");
  });

  it("fail it when they lose their reference", () => {
    const before = times(20, rouge(0.5));
    assert.match(gate(before, before.with(0, 1)).headline, /1 row is missing a metric/);
  });

  it("cannot raise a criterion by no longer having it", () => {
    const both = { score: 1, criteria: { tone: 1, clarity: 1 } };
    const after = [...times(10, both), ...times(10, { score: 1, criteria: { tone: 1 } })];
    const report = gate(times(20, both), after, { criteria: ["tone", "clarity"] });
    assert.match(report.headline, /failed\. clarity .* no longer applies to 10 rows/);
  });

  function taking(subset, evidence = against(GOOD, GOOD)) {
    const { run } = evidence;
    const header = { ...run.header, subset };
    return decideGate({ ...evidence, run: { ...run, header, rows: chooseRows(run.rows, subset) } });
  }

  it("include those that a limit left out, even with floors alone", () => {
    assert.match(taking({ limit: 5 }).headline, /failed\. 15 rows are missing: left out/);
    assert.equal(taking({ sample: 10, seed: 1, limit: 5 }).coverage.missing, 5);
    const floored = evidenceFor(GOOD, { gate: { floors: { score: 5 } } });
    assert.equal(taking({ limit: 5 }, floored).passed, false);
  });

  it("do not include those outside a seeded sample, which meets the same rows of the baseline", () => {
    const varied = GOOD.map((_, row) => row / 20);
    const { passed, stages, coverage } = taking({ sample: 5, seed: 7 }, against(varied, varied));
    const change = stages[2].measures[0].change;
    assert.deepEqual([passed, coverage.sample, change?.paired], [true, { rows: 5, seed: 7 }, 5]);
    assert.equal(change?.before, change?.after);
    assert.equal(
      taking({ sample: 1, seed: 7 }, against(GOOD, GOOD.with(3, undefined))).passed,
      false,
    );
  });

  it("are not made up for by added rows, which hide no drop either", () => {
    assert.equal(gate(GOOD, [...GOOD.with(0, undefined), 1]).passed, false);
    const report = gate(times(10, 0.8), [...times(10, 0.7), ...times(90, 1)]);
    assert.deepEqual([report.passed, report.coverage.added], [false, 90]);
  });
});

describe("a baseline", () => {
  const FORMAT_1 = `{
  "format": 1,
  "judging": {
    "judge": "openai:one",
    "mode": "pointwise",
    "criteria": [
      "tone"
    ],
    "fingerprints": {
      "bothOrders": "b5bea41b",
      "criteria": "10e85d9d",
      "passMark": "7b4391e9",
      "promptVersion": "6b86b273",
      "samples": "6b86b273",
      "scale": "c5b23809",
      "tieMargin": "bb1a364b"
    }
  },
  "checks": [],
  "rows": [
    {"id":"r0","hash":"hash","score":0.7778,"pass":true,"metrics":{"rougeL":0.3333}},
    {"id":"r1","hash":"hash","score":0,"pass":false,"failedChecks":["json"]}
  ]
}
`;
  const results = [rouge(1 / 3, 7 / 9), failing("json")];

  it("has one row on each line, whatever order they finished in", () => {
    const evidence = evidenceFor(results);
    evidence.run.rows.reverse();
    assert.equal(formatBaseline(makeBaseline(evidence).baseline!), FORMAT_1);
  });

  it("of format 1 still passes the run that it was made of, with no tolerance", () => {
    const evidence = evidenceFor(results, { gate: { rule: "threshold", tolerance: 0 } });
    const baseline = parseBaseline(FORMAT_1, "rows.baseline.json");
    assert.equal(decideGate({ ...evidence, baseline }).status, "passed");
  });

  it("is refused when it is damaged, or of a later format", () => {
    for (const [text, why] of [
      [`<<<<<<< ours\n${FORMAT_1}`, /b\.json is not a valid baseline \(it holds a merge conflict/],
      [FORMAT_1.replace('"score":0,', ""), /rows\.1: it has no score/],
      [FORMAT_1.replace('"r1"', '"r0"'), /an id is repeated/],
      ['{"format":2}', /newer JudgeLens/],
    ] as const) {
      assert.throws(() => parseBaseline(text, "b.json"), why);
    }
  });

  it("is not made of a run with errors unless they are allowed, nor of one cut short", () => {
    const flawed = GOOD.with(0, ERROR);
    const { baseline, report } = makeBaseline(evidenceFor(flawed));
    assert.equal(baseline, undefined);
    assert.match(report.headline, /was not written\. 1 row is in error/);

    const allowed = evidenceFor(flawed, { gate: { allowMissing: 1 } });
    assert.equal(makeBaseline(allowed).baseline?.rows[0].status, "error");
    allowed.run.state = "cancelled";
    assert.equal(makeBaseline(allowed).baseline, undefined);
  });
});
