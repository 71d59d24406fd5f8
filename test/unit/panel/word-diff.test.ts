import assert from "node:assert/strict";
import fc from "fast-check";
import { diffWords } from "../../../webview-ui/detail/word-diff";

function marked(base, candidate) {
  const diff = diffWords(base, candidate);
  const write = (spans) =>
    spans.map(({ text, changed }) => (changed ? `[${text}]` : text)).join("");
  return [write(diff.base), write(diff.candidate)];
}

describe("the panel's word diff", () => {
  it("marks whole words, and joins neighbours into one mark", () => {
    assert.deepEqual(marked("Return it within 30 days.", "Return it in about 300 days."), [
      "Return it [within 30] days.",
      "Return it [in about 300] days.",
    ]);
  });

  it("marks nothing when only the spacing differs", () => {
    assert.deepEqual(marked("one two", "one\n\ntwo "), ["one two", "one\n\ntwo "]);
  });

  it("finds the words of Chinese and Japanese", () => {
    assert.deepEqual(marked("我喜欢北京", "我喜欢上海"), ["我喜欢[北京]", "我喜欢[上海]"]);
    assert.deepEqual(marked("東京に行く", "京都に行く"), ["[東京]に行く", "[京都]に行く"]);
  });

  it("keeps both texts exactly", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "bc", " ", "\n", ".", "語", "👍🏽") });
    const join = (spans) => spans.map((span) => span.text).join("");
    const property = fc.property(text, text, (base, candidate) => {
      const diff = diffWords(base, candidate);
      assert.deepEqual([join(diff.base), join(diff.candidate)], [base, candidate]);
    });
    fc.assert(property, { seed: 1 });
  });

  it("gives up on huge texts, and on long ones with nothing in common", () => {
    assert.equal(diffWords("word ".repeat(200_000), "word"), undefined);
    assert.equal(diffWords("yes ".repeat(3000), "no ".repeat(3000)), undefined);
  });
});
