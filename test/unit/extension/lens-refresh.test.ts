import assert from "node:assert/strict";
import { mock } from "node:test";
import { LensRefresh } from "../../../src/extension/marks/lens-refresh";

describe("a refresh of the lenses", () => {
  let askedAt: number;
  let told: number;
  let refresh: LensRefresh;

  beforeEach(() => {
    [askedAt, told] = [-Infinity, 0];
    refresh = new LensRefresh(
      () => askedAt,
      () => told++,
    );
  });

  function announceAndWait(meanwhile = () => {}) {
    mock.timers.enable({ apis: ["setTimeout"] });
    try {
      refresh.announce();
      meanwhile();
      mock.timers.tick(60_000);
      mock.timers.tick(60_000);
    } finally {
      mock.timers.reset();
    }
  }

  it("is announced once more if the editor has dropped it", () => {
    announceAndWait();
    assert.equal(told, 2);
  });

  it("is not repeated once the editor has asked", () => {
    announceAndWait(() => void (askedAt = performance.now()));
    assert.equal(told, 1);
  });

  it("holds the next one back until the editor has asked", () =>
    announceAndWait(() => {
      assert.equal(refresh.announce(), false);
      askedAt = performance.now();
      assert.equal(refresh.announce(), true);
    }));
});
