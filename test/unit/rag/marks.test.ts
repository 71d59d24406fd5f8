import assert from "node:assert/strict";
import { locateQuotes } from "../../../src/core/modes/rag/measures";
import { answerPieces } from "../../../webview-ui/modes/rag/answer-pieces";

describe("finding a claim's quote", () => {
  for (const [answer, quote, expected] of [
    ["It costs $5 (plus tax).", " $5 (plus tax) ", "$5 (plus tax)"],
    ["😀 It’s **free**\nto  all.", "it's free to all", "It’s **free**\nto  all"],
    ["退货期限是三十天，运费免费。", "三十天,运费", "三十天，运费"],
    ["It takes 15 days.", "5 days", undefined],
    ["It is not free.", "It is free", undefined],
    ["It is free.", "", undefined],
  ]) {
    it(`looks for ${JSON.stringify(quote)} in ${JSON.stringify(answer)}`, () => {
      const [span] = locateQuotes(answer, [quote]);
      assert.equal(span && answer.slice(...span), expected);
    });
  }

  it("tells the places of a repeated phrase apart by the order of the claims", () => {
    const answer = "Zoo: free. Park: free. Pool: free.";
    const starts = (...quotes) => locateQuotes(answer, quotes).map(([start]) => start);
    assert.deepEqual(starts("free", "free", "free"), [5, 17, 29]);
    assert.deepEqual(starts("Pool", "free", "Zoo"), [23, 29, 0]);
  });
});

describe("marking an answer", () => {
  const claim = (supported, span?) => ({ text: "", reason: "", contexts: [], supported, span });

  it("marks unsupported claims alone, even where they overlap, and keeps all the text", () => {
    const claims = [claim(true, [0, 2]), claim(false, [2, 6]), claim(false), claim(false, [4, 8])];
    assert.deepEqual(answerPieces("0123456789", claims), [
      { text: "01", unsupported: false, ends: [] },
      { text: "23", unsupported: true, ends: [] },
      { text: "45", unsupported: true, ends: [2] },
      { text: "67", unsupported: true, ends: [4] },
      { text: "89", unsupported: false, ends: [] },
    ]);
  });

  it("numbers claims that share the whole answer together", () => {
    assert.deepEqual(answerPieces("01", [claim(false, [0, 2]), claim(false, [0, 2])]), [
      { text: "01", unsupported: true, ends: [1, 2] },
    ]);
  });
});
