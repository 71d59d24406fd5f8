import assert from "node:assert/strict";
import { replyTo } from "../../../src/extension/panel/reply";

const query = { sort: "worst", filter: "all", search: "" };

describe("the host's reply to the panel", () => {
  const invalid = [
    ["an unknown method", { method: "dispose" }, /method/],
    ["a missing row id", { method: "rejudge" }, /rowId/],
    ["a negative offset", { method: "rows", query, offset: -1, limit: 1 }, /offset/],
    ["an unbounded page", { method: "rows", query, offset: 0, limit: 100_000 }, /limit/],
    ["an unknown sort", { method: "position", query: { ...query, sort: "x" }, rowId: "a" }, /sort/],
  ];
  for (const [name, request, place] of invalid) {
    it(`is an error that names the field, for ${name}`, async () => {
      const { message, ...envelope } = await replyTo(7, request, undefined);
      assert.deepEqual(envelope, { type: "error", id: 7 });
      assert.match(message, /^Invalid request/);
      assert.match(message, place);
    });
  }

  it("is an error when a valid request finds no run", async () => {
    assert.deepEqual(await replyTo(8, { method: "stop" }, undefined), {
      type: "error",
      id: 8,
      message: "No run is open.",
    });
  });
});
