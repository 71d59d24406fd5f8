import assert from "node:assert/strict";
import { setImmediate as settle } from "node:timers/promises";
import { MAX_PAGES, PAGE_ROWS, PageCache } from "../../../webview-ui/results/page-cache";

const TOTAL = 100_000;

function cacheOverHost() {
  const host = { offsets: [], prefix: "old", fault: undefined };
  async function fetchPage(offset, limit) {
    host.offsets.push(offset);
    if (host.fault) throw host.fault;
    const id = (step) => `${host.prefix}-${offset + step}`;
    return { total: TOTAL, rows: Array.from({ length: limit }, (_, step) => ({ id: id(step) })) };
  }
  return { host, cache: new PageCache(fetchPage, () => {}) };
}

describe("the panel's page cache", () => {
  it("skips the pages that were scrolled past while a request was out", async () => {
    const { host, cache } = cacheOverHost();
    for (let first = 0; first < TOTAL; first += 20) cache.want(first, first + 19);
    await settle();
    assert.deepEqual(host.offsets, [0, TOTAL - PAGE_ROWS]);
    assert.equal(cache.at(TOTAL - 1).id, "old-99999");
  });

  it("holds a bounded number of rows", async () => {
    const { cache } = cacheOverHost();
    for (let first = 0; first < 5000; first += 50) {
      cache.want(first, first + 60);
      await settle();
    }
    const held = Array.from({ length: TOTAL }, (_, index) => cache.at(index)).filter(Boolean);
    assert.equal(held.length, MAX_PAGES * PAGE_ROWS);
    assert.equal(cache.at(5010).id, "old-5010");
  });

  it("shows the old rows until the new ones come", async () => {
    const { host, cache } = cacheOverHost();
    cache.want(0, 10);
    await settle();
    host.prefix = "new";
    cache.expire();
    assert.equal(cache.at(3).id, "old-3");
    await settle();
    assert.equal(cache.at(3).id, "new-3");
  });

  it("stops asking after a failure, until the rows expire", async () => {
    const { host, cache } = cacheOverHost();
    host.fault = new Error("The journal is gone.");
    cache.want(0, 10);
    await settle();
    assert.equal(cache.failure, host.fault);
    assert.equal(host.offsets.length, 1);

    host.fault = undefined;
    cache.expire();
    await settle();
    assert.equal(cache.failure, undefined);
    assert.equal(cache.total, TOTAL);
  });
});
