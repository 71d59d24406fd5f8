import assert from "node:assert/strict";
import { shareBetter, shareCovered } from "../unit/alignment/trials";

describe("teaching the judge, over seeded trials", function () {
  this.timeout(1_800_000);

  function measures(
    title: string,
    trials: () => Promise<number>,
    holds: (share: number) => boolean,
  ) {
    it(title, async () => {
      const share = await trials();
      console.log(`${title}: ${(100 * share).toFixed(1)}%`);
      assert.ok(holds(share));
    });
  }
  const rarely = (share: number) => share <= 0.05;
  const mostly = (share: number) => share >= 0.8;
  const covers = (share: number) => share >= 0.93;

  measures("better, for nothing, on 30 labels", () => shareBetter(400, 30, "idle", 0.25), rarely);
  measures("better, for nothing, on 120 labels", () => shareBetter(200, 120, "idle", 0.25), rarely);
  measures("better, for a fix, on 30 labels", () => shareBetter(100, 30, "useful", 0), mostly);
  measures("covered, with 30 labels", () => shareCovered(100, 30, 150, "steady"), covers);
  measures("covered, with an erratic writer", () => shareCovered(100, 30, 150, "erratic"), covers);
  measures("covered, with 100 labels", () => shareCovered(60, 100, 250, "steady"), covers);
});
