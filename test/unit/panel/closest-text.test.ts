import assert from "node:assert/strict";
import { closestText } from "../../../webview-ui/detail/closest-text";

describe("the closest reference", () => {
  it("has the largest share of words in common, not the most", () => {
    // 3 of 9 + 3 words, against 2 of 2 + 3.
    const texts = ["Well, it is Paris, the big city on Seine", "Paris, IT"];
    assert.equal(closestText(texts, "It is Paris"), 1);
  });

  it("is the first when none shares a word", () => {
    assert.equal(closestText(["…", "Lima"], ""), 0);
  });
});
