import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Turnstile } from "../../../src/extension/models/turnstile";

describe("a turnstile", () => {
  it("lets a few through in each turn, in order, and starts afresh after a lull", async () => {
    const turnstile = new Turnstile(2);
    const through = [];
    const arrive = (name) => turnstile.pass().then(() => through.push(name));

    await Promise.race([..."abcde"].map(arrive));
    assert.equal(through.join(""), "ab");
    await nextTurn();
    assert.equal(through.join(""), "abcd");
    await nextTurn();
    assert.equal(through.join(""), "abcde");

    await nextTurn();
    await Promise.race([..."fgh"].map(arrive));
    assert.equal(through.join(""), "abcdefg");
  });
});
