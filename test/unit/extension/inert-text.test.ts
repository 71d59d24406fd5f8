import assert from "node:assert/strict";
import {
  inertInLabel,
  inertInMarkdown,
  inertInNotification,
  shorten,
} from "../../../src/extension/inert-text";

describe("text from rows and servers", () => {
  it("makes no link in a notification", () => {
    assert.equal(inertInNotification("[a](command:b)"), "[a] (command:b)");
  });

  it("makes no markup, address or new block in a hover", () => {
    assert.equal(
      inertInMarkdown("<b>*x*</b>\n\n# www.a.io"),
      String.raw`\<b\>\*x\*\<\/b\> \# www\.a\.io`,
    );
  });

  it("reverses no words, and hides no link behind that", () => {
    assert.equal(inertInNotification("[a]\u202e(b)"), "[a] (b)");
    assert.equal(inertInLabel("$\u202e(bug)"), "$ (bug)");
  });

  it("makes no icon in a lens", () => {
    assert.equal(inertInLabel("$(check) fine"), "$ (check) fine");
  });

  it("is shortened between characters", () => {
    assert.equal(shorten("😀😀😀", 3), "😀😀😀");
    assert.equal(shorten("😀😀😀😀", 3), "😀😀…");
  });
});
