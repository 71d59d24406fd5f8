import assert from "node:assert/strict";
import { Review } from "../../../src/core/generate/review";

describe("the review of generated tests", () => {
  const review = () =>
    new Review(
      {
        purpose: "Sells parts.",
        rules: [{ id: "json", text: "Is JSON.", always: true, check: { json: true } }],
        rows: ["a", "b"].map((id) => ({ id, values: { parts: [id] }, tags: ["generated"] })),
      },
      { parts: { kind: "list", item: { kind: "text" } } },
    );

  it("saves an edited list as a list, and a reworded check as a statement", () => {
    const one = review();
    one.change({ part: "rows", id: "a", kept: false });
    one.change({ part: "rows", id: "b", field: { name: "parts", text: '["bell", "lamp"]' } });
    one.change({ part: "rules", id: "json", field: { name: "text", text: "Is YAML." } });
    one.change({ part: "purpose", id: "", kept: false });
    assert.deepEqual(one.result(), {
      purpose: "",
      rules: [{ id: "json", text: "Is YAML.", always: false, check: null }],
      rows: [{ id: "b", values: { parts: ["bell", "lamp"] }, tags: ["generated"] }],
    });
  });

  it("refuses a list that is no longer one, unless its row is unticked", () => {
    const one = review();
    one.change({ part: "rows", id: "b", field: { name: "parts", text: "bell" } });
    assert.throws(
      () => one.result(),
      /Row 2 cannot be saved\. Write it as JSON, such as \["text"\]/,
    );
    one.change({ part: "rows", id: "b", kept: false });
    assert.equal(one.result().rows.length, 1);
  });
});
