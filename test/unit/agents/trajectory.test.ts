import assert from "node:assert/strict";
import fc from "fast-check";
import { reviewTrace } from "../../../src/core/modes/agent/review";

/** "a1" calls the tool a with n = 1, and "a" records no arguments. */
const step = ([tool, n]: string) => ({ tool, arguments: n && `{"n":${n}}` });
const trace = (text: string) => text.split(" ").filter(Boolean).map(step);
const compare = (expected_steps, steps, match?, matchArguments?) =>
  reviewTrace({ expected_steps, steps }, { match, matchArguments }).findings.trajectory;

describe("trajectory match", () => {
  for (const [expected, made, verdicts] of [
    // exact, in order, any order
    ["a1 b2", "a1 b2", [true, true, true]],
    ["a1 b2", "a1 c b2", [false, true, true]],
    ["a1 b2", "b2 a1", [false, false, true]],
    ["a1 a1", "a1", [false, false, false]],
    ["a1", "a2", [false, false, false]],
    // Taken in turn, the loose step would use up the only call that fits the second.
    ["a a1", "a1 a2", [false, false, true]],
    ["", "", [true, true, true]],
    ["", "a", [false, false, false]],
  ] as const) {
    it(`of "${made}" to "${expected}"`, () => {
      const matches = (match) => compare(trace(expected), trace(made), match).matches;
      assert.deepEqual(["exact", "in-order", "any-order"].map(matches), verdicts);
    });
  }

  it("matches if some order of each message's calls would", () => {
    const call = fc.constantFrom("a1", "a2", "b1", "c1");
    const wanted = fc.array(fc.constantFrom("a", "a1", "a2", "b1", "c"), {
      minLength: 1,
      maxLength: 4,
    });
    const messages = fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { maxLength: 3 });
    const orders = (calls) =>
      calls.length < 2
        ? [calls]
        : calls.flatMap((one, at) => orders(calls.toSpliced(at, 1)).map((rest) => [one, ...rest]));
    const holds = (expected, made) =>
      made.reduce((next, one) => next + Number(one.startsWith(expected[next])), 0) ===
      expected.length;
    fc.assert(
      fc.property(wanted, messages, (expected, made) => {
        const everyOrder = made.reduce(
          (starts, calls) =>
            starts.flatMap((start) => orders(calls).map((one) => [...start, ...one])),
          [[]],
        );
        const steps = made.flatMap((calls) =>
          calls.map((one, index) => ({ ...step(one), withPrevious: index > 0 || undefined })),
        );
        assert.equal(
          compare(expected.map(step), steps).matches,
          everyOrder.some((order) => holds(expected, order)),
        );
      }),
      { seed: 16, numRuns: 2000 },
    );
  });

  it("compares arguments as JSON values", () => {
    const same = (a, b) =>
      compare([{ tool: "t", arguments: a }], [{ tool: "t", arguments: b }]).matches;
    assert.ok(
      same(
        '{"a":[100,0],"b":{"x":"é","y":null}}',
        '{"b":{"y":null,"x":"\\u00e9"}, "a":[1.0e2,-0.0]}',
      ),
    );
    assert.ok(same("{}", ""));
    assert.ok(!same('{"a":1}', '{"a":"1"}'));
    assert.ok(!same('{"a":1}', '{"a":10}'));
    assert.ok(!same('{"a":1}', '{"a":1,"b":2}'));
    assert.ok(!same('{"a":[1,2]}', '{"a":[2,1]}'));
    assert.ok(!same('{"id":9007199254740993}', '{"id":9007199254740992}'));
  });

  it("says what became of every call", () => {
    const made = [{ text: "Thinking." }, ...trace("e a1 x c2 d")];
    const { diff, reason } = compare(trace("a1 b c1 d e"), made);
    assert.deepEqual(diff, [
      { kind: "out-of-order", expected: 5, step: 2 },
      { kind: "matched", expected: 1, step: 3 },
      { kind: "missing", expected: 2 },
      { kind: "extra", step: 4 },
      { kind: "other-arguments", expected: 3, step: 5 },
      { kind: "matched", expected: 4, step: 6 },
    ]);
    assert.equal(
      reason,
      'Step 2 calls "e" out of order. Expected step 2, "b", is missing. Step 5 calls "c" with other arguments.',
    );
  });

  it("takes a retry that worked for the expected call, and else the call that failed", () => {
    const failed = { ...step("a1"), error: "timed out" };
    const kinds = (made) => compare(trace("a1"), made).diff.map(({ kind }) => kind);
    assert.deepEqual(kinds([failed, step("a1")]), ["extra", "matched"]);
    assert.deepEqual(kinds([failed]), ["matched"]);
  });

  it("does not apply where no calls are named", () => {
    assert.equal(compare(undefined, trace("a")), undefined);
    assert.equal(compare([{ text: "Look it up." }], trace("a")), undefined);
  });

  it("pairs as many calls as a search of every pairing does", () => {
    const calls = fc.array(fc.constantFrom("a", "a1", "a2", "b", "b1"), { maxLength: 5 });
    const property = fc.property(
      calls,
      calls,
      fc.boolean(),
      fc.boolean(),
      (wanted, made, ordered, strict) => {
        const fits = (a, b) => (strict && a.length > 1 ? a === b : a[0] === b[0]);
        function most([first, ...rest]: string[], free: string[]) {
          if (!first) return 0;
          const left = (at) => free.filter((_, other) => (ordered ? other > at : other !== at));
          const taking = free.map((call, at) => (fits(first, call) ? 1 + most(rest, left(at)) : 0));
          return Math.max(most(rest, free), ...taking);
        }
        const match = ordered ? "in-order" : "any-order";
        const { diff } = compare(wanted.map(step), made.map(step), match, strict);
        const matched = diff.filter(({ kind }) => kind === "matched");
        assert.equal(matched.length, most(wanted, made));
        assert.ok(matched.every((line) => fits(wanted[line.expected - 1], made[line.step - 1])));
        assert.deepEqual(
          diff.flatMap((line) => line.step ?? []),
          made.map((_, at) => at + 1),
        );
        assert.deepEqual(
          diff.flatMap((line) => line.expected ?? []).sort(),
          wanted.map((_, at) => at + 1),
        );
      },
    );
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});
