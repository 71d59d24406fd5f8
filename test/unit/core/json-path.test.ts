import assert from "node:assert/strict";
import { asText } from "../../../src/core/json";
import { valueInAnswer } from "../../../src/core/json-path";

const FENCE = "```";

describe("a path into an answer", () => {
  const cases: [answer: string, path: string, expected: string][] = [
    ['{"a": {"b": ["x", "y"]}}', "a.b[1]", "y"],
    ['{"a": {"b": ["x", "y"]}}', "$.a.b[-2]", "x"],
    ['[{"a": null}]', "$[0].a", "null"],
    ['{"a.b": 12345678901234567890}', "a.b", "12345678901234567890"],
    ['{"a": 1, "a": 2}', "a", "2"],
    [`Here:\r\n${FENCE}json\r\n{"a": false}\r\n${FENCE}\r\nDone.`, "a", "false"],
    [`${FENCE}json {"a": "x"}${FENCE}`, "$", '{"a":"x"}'],
    ['{"A": 1}', "a", "The answer's JSON has no a."],
    ["{}", "constructor", "The answer's JSON has no constructor."],
    ['{"b": {"a": 1}, "c', "a", "The answer is not JSON, so it has no a."],
    [
      `${FENCE}\n{"a": 1}\n${FENCE}\nor\n${FENCE}\n{"a": 2}\n${FENCE}`,
      "a",
      "The answer has several blocks of JSON, which differ at a.",
    ],
  ];
  for (const [answer, path, expected] of cases) {
    it(`reads ${path} of ${JSON.stringify(answer)}`, () => {
      const found = valueInAnswer(answer, path);
      assert.equal("miss" in found ? found.miss : asText(found.value), expected);
    });
  }
});
