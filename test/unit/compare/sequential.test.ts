import assert from "node:assert/strict";
import { compare } from "../../../src/core/compare/compare";
import { SequentialComparison } from "../../../src/core/compare/sequential";
import { describeStop } from "../../../src/core/compare/wording";
import { seededOrder } from "../../../src/core/datasets/subset";
import { type Result, runOf, times } from "./runs";

const SEED = 7;
const rowsOf = (count: number, result: (n: number) => Result) =>
  Array.from({ length: count }, (_, n) => result(n));

/** Judges as a save does, eight rows at a time, each eight finishing backwards. */
function save(baseResults: Result[], results: Result[], budget = Infinity) {
  const [base, whole] = [runOf(baseResults), runOf(results)];
  const test = SequentialComparison.forPlan(
    base.rows,
    { rows: whole.rows, selection: false },
    SEED,
  );
  const planned = seededOrder([...whole.rows], SEED);
  const rows = [];
  while (!test.sure && planned.length > 0 && rows.length < budget) {
    for (const row of planned.splice(0, 8).reverse()) {
      rows.push(row);
      test.add(row);
    }
  }
  const header = { ...whole.header, orderSeed: SEED };
  return { test, base, next: { header, rows, state: "partial" as const } };
}

describe("a sequential comparison", () => {
  it("takes rows in the planned order, whatever order they finish in", () => {
    const { rows } = runOf(times(30, 0));
    const test = new SequentialComparison(
      runOf(times(30, 1)).rows,
      rows.map(({ id }) => id),
    );
    for (const row of rows.slice(1)) test.add(row);
    test.add({ ...rows[0], status: "skipped", score: null });
    assert.deepEqual([test.sure, test.taken], [undefined, 0]);
    test.add(rows[0]);
    assert.deepEqual([test.sure, test.taken], ["worse", 9]);
  });

  for (const lost of ["error", undefined] as const) {
    it(`is not made sure of better by rows that are ${lost ?? "deleted"}`, () => {
      const { test, base, next } = save(
        times(300, 0.5),
        rowsOf(300, (n) => (n % 2 ? 1 : lost)),
      );
      assert.equal(test.sure, undefined);
      assert.equal(compare(base, next).doubt, "missing-rows");
    });
  }

  it("is not made sure of worse by errors", () => {
    assert.equal(save(times(100, 1), times(100, "error")).test.sure, undefined);
  });

  it("is replayed from the stored rows, through errors, deleted rows and added ones", () => {
    const results = (score: number) =>
      rowsOf(1100, (n) => {
        if (n % 31 === 0) return undefined;
        if (n % 29 === 0) return "error";
        return n % 2 ? score : 0.5;
      });
    for (const [score, verdict] of [
      [0, "worse"],
      [1, "better"],
    ] as const) {
      const { test, base, next } = save(times(1000, 0.5), results(score));
      const found = compare(base, next);
      assert.deepEqual([test.sure, found.verdict], [verdict, verdict]);
      assert.deepEqual(found.interval, test.decision().interval);
      assert.equal(describeStop(found), `${verdict}, sure after ${test.taken} of 1,064 rows`);
    }
  });

  it("is replayed no further than a row that never finished", () => {
    const { base, next } = save(times(100, 1), times(100, 0));
    // The first eight finished backwards, so this is the third in the plan.
    next.rows.splice(5, 1);
    assert.deepEqual(compare(base, next).stop, { sure: false, after: 2, of: 100 });
  });

  it("does not take a few unmoved rows for the same", () => {
    const { base, next } = save(times(1000, 1), times(1000, 1), 40);
    const found = compare(base, next);
    assert.equal(describeStop(found), "can't tell yet, stopped after 40 of 1,000 rows");
    assert.deepEqual([found.missing, found.unpaired[0].reason], [0, "stopped-early"]);
  });

  it("allows for the stop when the stopped run is the base", () => {
    const { base, next } = save(times(100, 1), times(100, 0));
    assert.equal(describeStop(compare(next, base)), "better, sure after 9 of 100 rows");
  });
});
