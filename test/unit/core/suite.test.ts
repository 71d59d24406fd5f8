import assert from "node:assert/strict";
import { MODES } from "../../../src/core/modes/modes";
import { parseSuite } from "../../../src/core/suite/parse-suite";
import { resolveSettings } from "../../../src/core/suite/resolve";
import { suiteTemplate } from "../../../src/core/suite/template";

describe("suites", () => {
  for (const [text, line, column, message] of [
    ["samples: 2\ncritera: [tone]", 2, 1, /Did you mean criteria\?/],
    ["samples: many", 1, 10, /samples must be a whole number from 1/],
    ["samples:", 1, 1, /samples must be/],
    ["judge: gpt-4", 1, 8, /PROVIDER:MODEL/],
    ["judge:\n  baseUrl: http://localhost:1/v1", 2, 3, /judge\.model must be text/],
    ["criteria:\n  - name: wit\n    weight: -1", 3, 13, /criteria\[0\]\.weight must be above 0/],
    ["criteria:\n  - name: wit\n    wieght: 2", 3, 5, /Did you mean weight\?/],
    ["criteria:\n  - name: wit\n    levels: { 11: Great }", 3, 15, /not a score from 1 to 10/],
    ["criteria: [tone, tone]", 1, 18, /second time/],
    ["scale: { min: 1, max: 5 }\npassMark: 7", 2, 11, /1 to 5/],
    ["scale: { min: 5, max: 5 }", 1, 8, /min below its max/],
    ["version: 2", 1, 10, /newer JudgeLens/],
    ["samples: 1\nsamples: 2", 2, 1, /not valid YAML/],
    ["judge:\u00a0offline\nsamples: 2", 1, 1, /Line 1 has a no-break space/],
    ["- tone", 1, 1, /A suite must be a map/],
  ]) {
    it(`places the mistake in ${JSON.stringify(text)}`, () => {
      const { suite, problems } = parseSuite(text);
      assert.equal(suite, undefined);
      assert.deepEqual(
        problems.map((problem) => [problem.line, problem.column]),
        [[line, column]],
      );
      assert.match(problems[0].message, message);
    });
  }

  it("accepts an empty file", () => {
    assert.deepEqual(parseSuite("# Nothing yet\n"), { suite: {}, problems: [] });
  });

  it("writes a template that it can read, with its hints switched on too", () => {
    const text = suiteTemplate({ dataset: "a: b.jsonl", mode: "pairwise" });
    assert.equal(parseSuite(text).suite.dataset, "a: b.jsonl");
    const { suite } = parseSuite(text.replace(/# (?=\s*(- )?[a-z]+:)/g, ""));
    assert.deepEqual([suite.samples, suite.criteria[1].weight], [3, 2]);
  });

  it("lets overrides win, and keeps the suite's definition of a criterion that they name", () => {
    const suite = { samples: 3, concurrency: 2, criteria: ["tone", { name: "wit", weight: 2 }] };
    const overrides = { samples: 5, concurrency: undefined, criteria: ["wit"] };
    const { settings, calls } = resolveSettings({ suite, overrides }, MODES.pointwise);
    assert.deepEqual([settings.samples, calls.concurrency], [5, 2]);
    assert.deepEqual(
      settings.criteria.map(({ name, weight }) => [name, weight]),
      [["wit", 2]],
    );
  });

  it("keeps the suite's address for its own provider alone", () => {
    const suite = { judge: "openai-compatible:a", baseUrl: "http://localhost:1/v1" };
    const addressOf = (judge) =>
      resolveSettings({ suite, overrides: { judge } }, MODES.pointwise).settings.judge.baseUrl;
    assert.equal(addressOf("openai-compatible:b"), suite.baseUrl);
    assert.equal(addressOf("openai:b"), undefined);
  });
});
