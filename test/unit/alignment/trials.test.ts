import assert from "node:assert/strict";
import { shareBetter, shareCovered } from "./trials";

describe("teaching the judge, over a few seeded trials", () => {
  it("does not take a judge's noise for a gain", async () => {
    assert.ok((await shareBetter(10, 30, "idle", 0.25)) <= 0.05);
  });

  it("leaves a corrected interval that holds the truth", async () => {
    assert.equal(await shareCovered(2, 30, 60, "erratic"), 1);
  });
});
