import assert from "node:assert/strict";
import { reviewTrace } from "../../../src/core/modes/agent/review";
import { parseSuite } from "../../../src/core/suite/parse-suite";

interface Case {
  level: string;
  step?: number;
  steps: object[];
  row?: object;
  settings?: object;
}

const TOOLS = [{ name: "find", required: ["id"] }, { name: "mail" }];
const find = (more = {}) => ({ tool: "find", arguments: '{"id":1}', result: "found", ...more });
const failing = (more = {}) => find({ result: undefined, error: "refused", ...more });
const review = (steps, more = {}, settings = {}) =>
  reviewTrace({ steps, output: "Done.", tools: TOOLS, ...more }, settings);
const faults = (...given: Parameters<typeof review>) =>
  review(...given).findings.faults.map(({ check, level, step }) => [check, level, step]);

describe("an agent's free checks", () => {
  const CASES: Record<string, Case> = {
    malformedCall: { level: "fail", step: 2, steps: [find(), find({ arguments: '{"id":' })] },
    unknownTool: { level: "fail", step: 1, steps: [find({ tool: "seek" })] },
    missingArguments: { level: "fail", step: 1, steps: [find({ arguments: '{"Id":1}' })] },
    repeatedCall: {
      level: "warn",
      step: 3,
      steps: [find(), { text: "Again." }, find({ arguments: '{ "id": 1.0 }' })],
    },
    toolError: { level: "warn", step: 1, steps: [failing()] },
    stepBudget: {
      level: "fail",
      step: 3,
      steps: [{ text: "Free." }, find(), { tool: "mail" }],
      settings: { maxSteps: 1 },
    },
    expectedToolUnused: {
      level: "fail",
      steps: [find()],
      row: { expected_steps: [{ tool: "mail" }] },
    },
    noFinalAnswer: { level: "warn", steps: [find()], row: { output: " " } },
  };

  for (const [check, { level, step, steps, row, settings }] of Object.entries(CASES)) {
    it(`${check} ${level}s by default, and can be set to fail, warn or off`, () => {
      const at = (chosen) => ({ ...settings, checks: { trajectory: "off", [check]: chosen } });
      const failures = (chosen) => review(steps, row, at(chosen)).results.filter((r) => !r.pass);
      assert.deepEqual(faults(steps, row, at(undefined)), [[check, level, step]]);
      assert.deepEqual(faults(steps, row, at("warn")), [[check, "warn", step]]);
      assert.deepEqual(faults(steps, row, at("off")), []);
      assert.deepEqual(
        ["fail", "warn", "off"].map((chosen) => failures(chosen).length),
        [1, 0, 0],
      );
    });
  }

  it("reports as passed only the checks that had something to look at", () => {
    const strict = { checks: { toolError: "fail", repeatedCall: "fail", noFinalAnswer: "fail" } };
    const names = ({ results }) => results.filter(({ pass }) => pass).map(({ name }) => name);
    assert.deepEqual(names(review([], {}, strict)), ["final answer"]);
    assert.deepEqual(names(review([{ tool: "find" }], { tools: undefined }, strict)), [
      "well-formed calls",
      "final answer",
    ]);
    const full = review([find()], { expected_steps: [find()] }, { ...strict, maxSteps: 1 });
    assert.equal(names(full).length, 9);
  });

  it("does not fail an agent that retries after an error, or polls", () => {
    const expected = { expected_steps: [{ tool: "find", arguments: '{"id":1}' }] };
    assert.deepEqual(faults([failing(), find()], expected), [["toolError", "warn", 1]]);
    assert.deepEqual(faults([find({ result: "pending" }), find()]), []);
  });

  it("only warns of a mistake that was put right, unless the suite says fail", () => {
    const steps = [failing({ arguments: "{}" }), find()];
    assert.deepEqual(faults(steps)[0], ["missingArguments", "warn", 1]);
    assert.equal(faults(steps, {}, { checks: { missingArguments: "fail" } })[0][1], "fail");
    assert.equal(faults([steps[0], { tool: "mail" }])[0][1], "fail");
    assert.equal(faults([find(), steps[0]])[0][1], "fail");
  });

  it("knows an error that comes as a result", () => {
    const isError = (result) => faults([find({ result })]).length > 0;
    for (const result of ["Error: no", "KeyError: 'id'", '{"error":"no"}', '{"status":"error"}']) {
      assert.ok(isError(result), result);
    }
    for (const result of ["No error: all well", '{"error":null}', '{"log":{"error":1}}']) {
      assert.ok(!isError(result), result);
    }
  });

  it("sums up a loop in a few sentences", () => {
    const { notes } = review(Array.from({ length: 500 }, () => find()));
    assert.match(notes[0], /^Step 2: The call to "find" repeats step 1\. .* And 496 more\.$/);
  });

  it("names the cure for a mistake in the suite", () => {
    const said = (yaml) => JSON.stringify(parseSuite(`agent: ${yaml}`));
    assert.match(said("{ checks: { toolErrors: fail } }"), /The keys are malformedCall, /);
    assert.match(said("{ checks: { toolError: true } }"), /must be fail, warn or off/);
    assert.match(said("{ checks: { stepBudget: warn } }"), /Set agent\.maxSteps/);
    assert.match(said("{ match: ordered }"), /must be exact, in-order or any-order/);
  });
});
