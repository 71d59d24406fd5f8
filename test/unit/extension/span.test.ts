import assert from "node:assert/strict";
import { followEdit } from "../../../src/extension/one-off/span";

describe("a judged selection", () => {
  const before = "one two three";
  const two = { start: 4, end: 7 };
  const cases: [what: string, offset: number, length: number, text: string, expected: string][] = [
    ["an insertion before it", 0, 0, "zero ", "two"],
    ["a deletion up to its start", 0, 4, "", "two"],
    ["a deletion from its end", 7, 6, "", "two"],
    ["an insertion after it", 8, 0, "and ", "two"],
    ["an edit inside it", 5, 1, "ang", "tango"],
    ["typing at its start", 4, 0, "forty-", "forty-two"],
    ["typing at its end", 7, 0, "fold", "twofold"],
    ["a paste over it", 4, 3, "2", "2"],
    ["a paste over its end", 6, 7, "ice", "twice"],
    ["a paste over everything", 0, 13, "new", "new"],
  ];
  for (const [what, rangeOffset, rangeLength, text, expected] of cases) {
    it(`reads "${expected}" after ${what}`, () => {
      const after = before.slice(0, rangeOffset) + text + before.slice(rangeOffset + rangeLength);
      const { start, end } = followEdit(two, { rangeOffset, rangeLength, text });
      assert.equal(after.slice(start, end), expected);
    });
  }
});
