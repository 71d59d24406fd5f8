import assert from "node:assert/strict";
import { describeGrades, gradesOn } from "../../../src/core/trust/calibration/label-wording";

describe("grades in the labelling queue", () => {
  const cases: [min: number, max: number, passMark: number, keys: string, says: RegExp][] = [
    [1, 10, 2 / 3, "1234567890", /\(0 is 10\); 7 or more passes$/],
    [1, 5, 2 / 3, "12345", /digit; 4 or more passes$/],
    [0, 3, 1, "0123", /only 3 passes$/],
    [0, 10, 0.7, "", /from 0 to 10; 7 or more passes$/],
    [0, 1, 2 / 3, "", /0\.67 or more passes$/],
    [-2, 2, 0.5, "", /from -2 to 2; 0 or more passes$/],
  ];
  for (const [min, max, passMark, keys, says] of cases) {
    it(`on ${min} to ${max}`, () => {
      const grades = gradesOn({ min, max });
      assert.equal(grades.map(({ key }) => key).join(""), keys);
      if (keys) assert.deepEqual([grades[0]?.grade, grades.at(-1)?.grade], [min, max]);
      assert.match(describeGrades({ min, max }, passMark), says);
    });
  }
});
