import assert from "node:assert/strict";
import { readCheck } from "../../../src/core/checks/read-check";
import { readScriptResult } from "../../../src/core/checks/script-result";
import { withWrittenChecks } from "../../../src/core/checks/write-check";
import { Checker } from "../../../src/engine/rows/checker";

const ROW = {
  gold: "billing",
  price: "19.90",
  flag: "TRUE",
  none: null,
  blank: " ",
  city: "St. (Paul)",
  words: ["tea", "milk"],
  order: { id: 7 },
  trap: "{{gold}} $&",
};

/** A check, an answer that passes it, one that fails it, and the reason for that. */
const CASES: [object, string, string, string][] = [
  [
    { path: "c", equalsColumn: "gold" },
    '```json\n{"c": "billing"}\n```',
    '{"c": "shipping"}',
    'Expected "billing", but c is "shipping".',
  ],
  [
    { equalsColumn: "Gold", ignoreCase: true },
    "BILLING\n",
    "bill",
    'Expected "billing", but the answer is "bill".',
  ],
  [{ path: "p", equalsColumn: "price" }, '{"p":19.9}', '{"p":2}', 'Expected "19.90", but p is 2.'],
  [
    { path: "f", equalsColumn: "flag" },
    '{"f":true}',
    '{"f":"true"}',
    'Expected "TRUE", but f is "true".',
  ],
  [
    { path: "n", equalsColumn: "none" },
    '{"n":null}',
    '{"n":"null"}',
    'Expected null, but n is "null".',
  ],
  [{ path: "n", equals: null }, '{"n":null}', "{}", "Expected null. The answer's JSON has no n."],
  [
    { path: "id", equals: "12345678901234567890" },
    '{"id":12345678901234567890}',
    '{"id":12345678901234567891}',
    'Expected "12345678901234567890", but id is 12345678901234567891.',
  ],
  [
    { path: "a", notContains: "x" },
    '{"a":"y","b":"x"}',
    "Sorry.",
    "The answer is not JSON, so it has no a.",
  ],
  [
    { path: "a[0]", length: { max: 2 } },
    '{"a":["ok"]}',
    '{"a":["long"]}',
    'The value at a[0] has 4 characters. It is "long".',
  ],
  [
    { path: "a", jsonSchema: { type: "string" } },
    '{"a":"5"}',
    '{"a":5}',
    "The JSON must be string. It is 5.",
  ],
  [{ contains: "{{gold}}" }, "{{gold}}", "billing", 'The answer lacks "{{gold}}".'],
  [
    { contains: "{{ words }}", template: true },
    "milk tea",
    "tea",
    'The answer lacks "milk". It is "tea".',
  ],
  [
    { equals: "{{trap}}!", template: true },
    "{{gold}} $&!",
    "billing",
    'Expected "{{gold}} $&!", but the answer is "billing".',
  ],
  [
    { regex: "^{{city}}+$", template: true },
    "St. (Paul)St. (Paul)",
    "St! Paul",
    'Expected a match of /^(?:St\\. \\(Paul\\))+$/, but the answer is "St! Paul".',
  ],
  [
    { equals: { id: "{{order.id}}" }, template: true },
    '{"id": 7}',
    "[]",
    'Expected {"id":7}, but the answer is "[]".',
  ],
  [
    { path: "to", equalsColumn: "gold" },
    '{"to":"billing"}',
    '{"to":"ann.lee@gmail.com"}',
    'Expected "billing", but to is "[an email address]".',
  ],
];

describe("checks of one value, and with the row's values", () => {
  const checker = new Checker();
  after(() => checker.close());
  const run = (entry: object, answer: string) =>
    checker.run([readCheck(entry)], answer, { columns: ROW });

  for (const [entry, good, bad, reason] of CASES) {
    it(JSON.stringify(entry), async () => {
      const [passed, failed] = [await run(entry, good), await run(entry, bad)];
      assert.ok("results" in passed && "results" in failed);
      const { name } = passed.results[0];
      assert.deepEqual(passed.results, [{ name, pass: true }]);
      assert.deepEqual(failed.results, [{ name, pass: false, reason }]);
      const { checks } = withWrittenChecks({ checks: [readCheck(entry)] });
      assert.deepEqual(await run((checks as object[])[0], bad), failed);
    });
  }

  it("make a row without the value an error, and never a pass", async () => {
    for (const name of ["blank", "none", "absent"]) {
      for (const entry of [{ equalsColumn: name }, { contains: `{{${name}}}`, template: true }]) {
        const checked = await run(entry, "");
        assert.match("error" in checked ? checked.error.message : "", /needs a value in/);
      }
    }
  });

  it("are refused where they could not mean what they say", () => {
    const mistakes: [object, RegExp][] = [
      [{ regex: "[{{city}}]", template: true }, /inside \[ \]/],
      [{ json: true, template: true }, /only to texts/],
      [{ maxCost: 1, path: "a" }, /whole output/],
      [{ maxLatencyMs: 1.5 }, /whole number of milliseconds/],
      [{ script: "tone.ts" }, /\.js, \.mjs, \.cjs or \.py/],
      [{ script: "tone.py", threshold: 7 }, /from 0 to 1/],
    ];
    for (const [entry, message] of mistakes) assert.throws(() => readCheck(entry), message);
  });
});

describe("what a script returns", () => {
  const outcome = (result: unknown, threshold?: number) => {
    const read = readScriptResult(result, threshold);
    return "fault" in read ? "fault" : read.holds;
  };

  it("passes by its word, or by a score that reaches the threshold", () => {
    const passing = [true, 0.5, { pass: true, score: 0.1 }, { pass: true, score: null }];
    for (const result of passing) assert.equal(outcome(result), true);
    for (const result of [false, 0.49, { pass: false, score: 1 }, { score: 0 }])
      assert.equal(outcome(result), false);
    assert.equal(outcome({ pass: true, score: 0.7 }, 0.8), false);
  });

  it("is a fault in any other form", () => {
    for (const result of [
      undefined,
      null,
      "true",
      2,
      -1,
      {},
      [true],
      { pass: 1 },
      { pass: true, score: 9 },
    ])
      assert.equal(outcome(result), "fault", JSON.stringify(result));
  });
});
