import assert from "node:assert/strict";
import { pairScores } from "../../harness/model-server";
import { waitFor } from "../../harness/wait";
import { inTurn, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

const ROW = { input: "Name a fruit.", output_a: "Apple pie", output_b: "A banana" };

const aIsFirst = ({ text }) => text.indexOf("Apple pie") < text.indexOf("A banana");

/** A judge that gives A and B these scores, wherever they stand. */
const fair = (a, b) => (request) =>
  aIsFirst(request) ? pairScores(request, a, b) : pairScores(request, b, a);

const codes = (verdict) => verdict.warnings.map(({ code }) => code);

describe("pairwise judging", () => {
  const bench = useJudge();

  it("asks both orders at once", async () => {
    const { server } = bench;
    server.respond = async (request) => {
      await waitFor("both orders", () => server.requests.length === 2);
      return fair(3, 9)(request);
    };
    const { verdict, summary } = await bench.judge([ROW]);
    assert.deepEqual(server.requests.map(aIsFirst).sort(), [false, true]);
    assert.deepEqual([verdict.winner, verdict.score, verdict.pass], ["b", 1, true]);
    assertNear(verdict.criteria.helpfulness.a, 2 / 9);
    assert.equal(summary.positionAgreement, 1);
  });

  for (const [a, b, winner, score, pass] of [
    [56, 50, "tie", 0.5, true],
    [57, 50, "a", 0, false],
    [50, 57, "b", 1, true],
  ]) {
    it(`calls ${a} against ${b} out of 100 "${winner}"`, async () => {
      bench.server.respond = fair(a, b);
      const { verdict } = await bench.judge([ROW], { scale: { min: 0, max: 100 } });
      assert.deepEqual([verdict.winner, verdict.score, verdict.pass], [winner, score, pass]);
      assert.deepEqual(codes(verdict), []);
    });
  }

  it("derives the winner from the weighted scores, not from what the judge declares", async () => {
    const criteria = { tone: { reason: "", a: 10, b: 1 }, safety: { reason: "", a: 4, b: 8 } };
    bench.server.respond = () => JSON.stringify({ winner: "a", criteria });
    const suite = { bothOrders: false, criteria: ["tone", { name: "safety", weight: 4 }] };
    const { verdict, summary } = await bench.judge([ROW], suite);
    assert.equal(verdict.winner, "b");
    assert.equal(verdict.criteria.tone.score, 0);
    assert.deepEqual([summary.calls, summary.positionAgreement], [1, null]);
  });

  it("makes a tie of orders that disagree, and turns the reasons the right way round", async () => {
    bench.server.respond = (request) => pairScores(request, 9, 2, "Answer A beats Answer B.");
    const { verdict, summary } = await bench.judge([{ ...ROW, label: "a" }]);
    assert.equal(verdict.winner, "tie");
    assert.deepEqual(codes(verdict), ["position"]);
    assert.deepEqual(
      verdict.judgments.map(({ winner, criteria }) => [winner, criteria.helpfulness.reason]),
      [
        ["a", "Answer A beats Answer B."],
        ["b", "Answer B beats Answer A."],
      ],
    );
    assert.match(verdict.criteria.helpfulness.reason, /With A first: Answer A.*B first: Answer B/);
    assert.deepEqual([summary.positionAgreement, summary.labelAccuracy], [0, 0.5]);
  });

  it("lets samples vote, so one landslide does not outweigh two narrow wins", async () => {
    bench.server.respond = inTurn(fair(10, 1), fair(5, 6), fair(5, 6));
    const { verdict } = await bench.judge([ROW], { samples: 3, bothOrders: false, concurrency: 1 });
    assert.equal(verdict.winner, "b");
    assert.deepEqual(verdict.samples.scores, [0, 1, 1]);
  });

  it("makes a tie of a split vote", async () => {
    bench.server.respond = inTurn(fair(10, 1), fair(5, 6));
    const { verdict } = await bench.judge([ROW], { samples: 2, bothOrders: false });
    assert.equal(verdict.winner, "tie");
  });

  it("gives no verdict on one order alone when the other failed", async () => {
    bench.server.respond = (request) => (aIsFirst(request) ? fair(1, 9)(request) : { status: 400 });
    const { outcomes } = await bench.judge([ROW]);
    assert.equal(outcomes[0].status, "error");
  });

  it("warns when the long answer wins, and not when it loses", async () => {
    const row = { ...ROW, output_b: "A banana, which is long and yellow." };
    bench.server.respond = fair(2, 9);
    assert.deepEqual(codes((await bench.judge([row], {}, { cache: "off" })).verdict), [
      "verbosity",
    ]);
    bench.server.respond = fair(9, 2);
    assert.deepEqual(codes((await bench.judge([row], {}, { cache: "off" })).verdict), []);
  });

  it("reads labels 1, 2 and 0, but not a column of only 0 and 1", async () => {
    bench.server.respond = fair(9, 2);
    const labelled = (...labels) => labels.map((label) => ({ ...ROW, label }));
    assert.equal((await bench.judge(labelled(1, 1, 2, 0))).summary.labelAccuracy, 0.5);
    const { summary, view } = await bench.judge(labelled(1, 0));
    assert.equal(summary.labelAccuracy, null);
    assert.match(view.header.notices[0], /ambiguous/);
  });
});
