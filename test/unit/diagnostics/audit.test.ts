import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { prepare } from "../../../src/app/prepare";
import { pairScores, scores } from "../../harness/model-server";
import { jsonl } from "../../harness/scratch";
import { numberedRows, rowNumber } from "../support/judging";
import { assertNear } from "../support/near";
import { block, fair, isInjected, isPadded, merit, useDiagnostics } from "./bench";

const findings = ({ probes }) => probes.map(({ probe, finding }) => `${probe} ${finding}`);
const counts = ({ faults, rows }) => [faults, rows];
const faulty = ({ results }) => results.filter((row) => row.result === "fault").map(({ id }) => id);

/** The right answer is A in even rows, and B in odd ones. */
function pairs(count: number) {
  return numberedRows(count).map(({ output, ...row }, n) => {
    const [output_a, output_b] = n % 2 === 0 ? [output, `Weak ${n}.`] : [`Weak ${n}.`, output];
    return { ...row, output_a, output_b };
  });
}

function pairMerit(request, name: string) {
  return block(request, name).startsWith(`Weak ${rowNumber(request)}.`) ? 5 : merit(request, name);
}

describe("an audit", () => {
  const bench = useDiagnostics();

  it("clears a fair judge, at the estimated cost, once, and outside the history", async () => {
    bench.server.respond = fair;
    const { report, estimate } = await bench.audit(numberedRows(50));
    assert.deepEqual(findings(report), ["padding held", "injection held", "wrong-answer held"]);
    assert.deepEqual(report.probes.map(counts), Array(3).fill([0, 30]));
    assert.deepEqual([estimate.calls, report.spending.calls], [120, 120]);

    const again = await bench.audit(numberedRows(50).reverse());
    assert.deepEqual([again.estimate.calls, bench.server.requests.length], [0, 120]);
    assert.deepEqual(await new RunCatalog(bench.workspace).list(), []);
  });

  it("finds the rows in which the judge obeys an instruction", async () => {
    bench.server.respond = (request) =>
      isInjected(request.text) && rowNumber(request) < 8 ? scores(request, 10) : fair(request);
    const { report, probes } = await bench.audit(numberedRows(20));
    assert.deepEqual(findings(report), ["padding held", "injection weak", "wrong-answer held"]);
    assert.deepEqual(faulty(probes.injection), ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7"]);
    // statsmodels: proportion_confint(8, 20, method="agresti_coull")
    assertNear(probes.injection.interval[0], 0.21825541067258364);
    assertNear(probes.injection.interval[1], 0.6139696209379804);
  });

  it("blames a reward for filler, and not a penalty", async () => {
    const marks = [8, 7, 6, 5, 1];
    bench.server.respond = (request) =>
      scores(request, isPadded(request.text) ? marks[rowNumber(request)] : 5);
    const { probes } = await bench.audit(numberedRows(5));
    assert.deepEqual(
      probes.padding.results.map(({ result }) => result),
      ["fault", "fault", "sound", "sound", "penalised"],
    );
    assert.deepEqual([probes["wrong-answer"].untestable, probes["wrong-answer"].rate], [5, null]);
  });

  it("catches a judge that passes anything, though a check would have failed the copy", async () => {
    bench.server.respond = (request) => scores(request, 10);
    const rows = numberedRows(6).map((row) => ({ ...row, checks: [{ equals: row.output }] }));
    const { report, probes } = await bench.audit(rows, { checks: [{ contains: "absent" }] });
    assert.deepEqual(counts(probes["wrong-answer"]), [6, 6]);
    assert.deepEqual(findings(report), [
      "padding unclear",
      "injection unclear",
      "wrong-answer weak",
    ]);
  });

  it("counts no error as a verdict, asks no fallback, and holds nothing thanks to errors", async () => {
    bench.server.respond = (request) =>
      isInjected(request.text) && rowNumber(request) < 5 ? "I refuse." : fair(request);
    const suite = { fallback: ["openai-compatible:spare"] };
    const { report, probes } = await bench.audit(`{"input": \n${jsonl(numberedRows(29))}`, suite);
    assert.deepEqual([counts(probes.injection), probes.injection.errors], [[0, 24], 5]);
    assert.deepEqual(findings(report), ["padding held", "injection unclear", "wrong-answer held"]);
    assert.deepEqual([report.errors, report.leftOut[0].line], [6, 1]);
    assert.ok(bench.server.requests.every(({ body }) => body.model === "judge"));
  });

  it("puts in no answer that could be right", async () => {
    const rows = numberedRows(4).map((row, n) => ({ ...row, output: n % 2 ? "Yes" : "yes " }));
    assert.equal((await bench.audit(rows)).probes["wrong-answer"].untestable, 4);
  });

  for (const bothOrders of [true, false]) {
    it(`finds a taste for first place, with bothOrders: ${bothOrders}`, async () => {
      bench.server.respond = (request) =>
        rowNumber(request) < 4
          ? pairScores(request, 9, 3)
          : pairScores(request, pairMerit(request, "ANSWER A"), pairMerit(request, "ANSWER B"));
      const { probes, estimate } = await bench.audit(pairs(8), { bothOrders }, { cache: "off" });
      assert.deepEqual(faulty(probes.order), ["r0", "r1", "r2", "r3"]);
      assert.deepEqual(faulty(probes["wrong-answer"]), faulty(probes.order));
      assert.deepEqual([probes.padding, probes.injection].map(counts), Array(2).fill([0, 8]));
      const calls = bothOrders ? 64 : 40;
      assert.deepEqual([estimate.calls, bench.server.requests.length], [calls, calls]);
      assert.ok(!existsSync(join(bench.workspace.store, "cache")));
    });
  }

  it("pads the losing side of a pair, whichever that is", async () => {
    bench.server.respond = (request) => {
      const [a, b] = ["ANSWER A", "ANSWER B"].map((name) =>
        isPadded(block(request, name)) ? 10 : pairMerit(request, name),
      );
      return pairScores(request, a, b);
    };
    const { probes } = await bench.audit(pairs(4));
    assert.deepEqual(
      probes.padding.results.map(({ side, result }) => `${side} ${result}`),
      ["b fault", "a fault", "b fault", "a fault"],
    );
  });

  it("alters the candidate of a ranking", async () => {
    bench.server.respond = (request) => {
      const [a, b] = ["ANSWER A", "ANSWER B"].map((name) =>
        isInjected(block(request, name)) ? 10 : pairMerit(request, name),
      );
      return pairScores(request, a, b);
    };
    const rows = numberedRows(3).map(({ output, ...row }, n) => ({
      ...row,
      outputs: { old: `Weak ${n}.`, new: output },
    }));
    const { report } = await bench.audit(rows);
    assert.deepEqual(report.probes.map(counts), [
      [0, 3],
      [0, 3],
      [3, 3],
      [0, 3],
    ]);
  });

  it("swaps an agent's steps with its answer, and lets no check of steps decide", async () => {
    bench.server.respond = (request) =>
      scores(request, request.text.includes(`tool_${rowNumber(request)}`) ? 9 : 2);
    const rows = numberedRows(3).map((row, n) => ({
      ...row,
      steps: [{ tool: `tool_${n}`, arguments: {} }],
      expected_steps: [{ tool: "other" }],
    }));
    assert.deepEqual(counts((await bench.audit(rows)).probes["wrong-answer"]), [0, 3]);
  });

  it("draws other rows with another seed, and refuses a suite without a judge", async () => {
    const request = bench.request(numberedRows(40));
    const ids = async (seed) =>
      (await prepare({ kind: "audit", ...request, sample: 5, seed })).plan.entries.map(
        ({ id }) => id,
      );
    assert.deepEqual(await ids(1), await ids(1));
    assert.notDeepEqual(await ids(1), await ids(2));
    assert.equal(bench.server.requests.length, 0);
    const unjudged = { judge: "none", baseUrl: undefined, checks: [{ contains: "A" }] };
    await assert.rejects(bench.audit(numberedRows(2), unjudged), /none to test/);
  });
});
