import assert from "node:assert/strict";
import { describeSlowdown } from "../../../src/core/runs/progress";
import {
  atOnce,
  both,
  bucket,
  byChance,
  changing,
  fixedWindow,
  type Limit,
  mixedTokens,
  NO_LIMIT,
  slidingWindow,
} from "../support/server-limits";
import { type Scenario, simulate } from "../support/simulation";

const SEEDS = Array.from({ length: Number(process.env.JUDGELENS_SEEDS ?? 1) }, (_, n) => n + 1);
const MINUTE = 60_000;

/** The seconds that 300 calls of 100 ms take, so many at once, or at 20 a second after the first 20. */
const inWaves = (calls: number) => Math.ceil(300 / calls) * 0.1;
const AT_20_A_SECOND = 14;
const ALL_TOKENS = Array.from({ length: 300 }, (_, row) => mixedTokens(row)).reduce(
  (a, b) => a + b,
);

/** A server, the ideal seconds, the most times that, and the most refusals. */
type Case = [Scenario, ideal: number, ratio: number, refusals: number];

const from64 = { latencyMs: 50, jitterMs: 2, calls: { concurrency: 64 } };
const slow = { rows: 100, latencyMs: 20_000, networkMs: 80 };
const CASES: Record<string, Case> = {
  "refuses 10% by chance": [{ limit: () => byChance(0.1) }, inWaves(16), 2, 60],
  "refuses 2% by chance": [{ limit: () => byChance(0.02) }, inWaves(16), 2, 20],
  "answers 503 to 10%": [{ limit: () => byChance(0.1, 503) }, inWaves(16), 2, 60],
  "refuses 10% of ten rows": [{ limit: () => byChance(0.1), rows: 10 }, 0.1, 2, 10],
  "refuses 10% of slow calls": [{ limit: () => byChance(0.1), ...slow }, 140, 1.3, 30],
  "takes 4 calls at once": [{ limit: () => atOnce(4) }, inWaves(4), 1.3, 40],
  "takes 1 call at once": [{ limit: () => atOnce(1) }, inWaves(1), 1.3, 50],
  "takes 4 slow calls at once": [{ limit: () => atOnce(4), ...slow }, 500, 1.3, 40],
  "takes 4 calls at once, with a hint": [{ limit: () => atOnce(4, 1000) }, inWaves(4), 1.3, 20],
  "takes 4 at once, and refuses 10%": [
    { limit: () => both(byChance(0.1), atOnce(4)) },
    inWaves(4),
    1.3,
    120,
  ],
  "counts tokens, with exact hints": [
    { limit: () => bucket(16_000, 16_000, "exact", true) },
    ALL_TOKENS / 16_000 - 1,
    1.3,
    150,
  ],
  "has a fixed window": [
    { limit: () => fixedWindow(20, 1000, 1000), ...from64 },
    AT_20_A_SECOND,
    1.14,
    60,
  ],
  "has a sliding window": [
    { limit: () => slidingWindow(20, 1000, 1000), ...from64 },
    AT_20_A_SECOND,
    1.14,
    60,
  ],
  "has a bucket": [{ limit: () => bucket(20, 20, 1000), ...from64 }, AT_20_A_SECOND, 1.14, 60],
  "has a window and no hints": [{ limit: () => slidingWindow(20, 1000) }, AT_20_A_SECOND, 1.4, 150],
  "has a rate, and refuses 10%": [
    { limit: () => both(byChance(0.1), bucket(20, 20)) },
    AT_20_A_SECOND,
    1.3,
    300,
  ],
  "allows 15 calls a minute": [
    { limit: () => slidingWindow(15, MINUTE, MINUTE), rows: 90, latencyMs: 1000 },
    300,
    1.25,
    10,
  ],
  "allows 15 calls a minute, one by one, with no hints": [
    { limit: () => slidingWindow(15, MINUTE), rows: 45, calls: { concurrency: 1 } },
    120,
    1.3,
    70,
  ],
  // At the first limit, these would take 150 s and 30 s.
  "lifts its rate after 5 s": [
    { limit: () => changing(5000, slidingWindow(10, 1000, 1000), NO_LIMIT), rows: 1500 },
    5 + 9,
    3,
    40,
  ],
  "lifts its limit of 1 at once after 3 s": [
    { limit: () => changing(3000, atOnce(1), NO_LIMIT) },
    3 + 1.7,
    2,
    40,
  ],
  "goes from 8 at once to 2 after 2 s": [
    { limit: () => changing(2000, atOnce(8), atOnce(2)) },
    2 + 7,
    1.3,
    100,
  ],
  "is down for 10 s": [
    { limit: () => changing(500, NO_LIMIT, changing(10_000, byChance(1, 503), NO_LIMIT)) },
    10 + inWaves(16),
    1.5,
    60,
  ],
};

describe("the limiter, on a virtual clock", () => {
  for (const [name, [scenario, ideal, ratio, mostRefusals]] of Object.entries(CASES)) {
    it(`is within ${ratio}× the ideal for a server that ${name}`, async () => {
      for (const seed of SEEDS) {
        const { seconds, refusals, answered, duringHints } = await simulate({ ...scenario, seed });
        const figures = `seed ${seed}: ${(seconds / ideal).toFixed(2)}×, ${refusals} refusals`;
        assert.deepEqual([answered, duringHints], [scenario.rows ?? 300, 0], figures);
        assert.ok(seconds <= ratio * ideal && refusals <= mostRefusals, figures);
      }
    });
  }

  it("keeps to the requests a minute that are set", async () => {
    const { starts, reasons } = await simulate({ rows: 11, calls: { requestsPerMinute: 60 } });
    assert.deepEqual([Math.round(starts[10]), reasons], [10_000, ["set"]]);
  });

  it("takes twice as long for half the tokens a minute", async () => {
    const lastStart = async (tokensPerMinute) =>
      (await simulate({ rows: 11, calls: { tokensPerMinute } })).starts[10];
    const [fast, half] = [await lastStart(60_000), await lastStart(30_000)];
    assert.ok(fast > 8000 && Math.abs(half - 2 * fast) < 5, `${fast} and ${half} ms`);
  });

  it("says why it holds calls back, and nothing otherwise", async () => {
    const reasonsOf = async (limit: Limit) => (await simulate({ limit: () => limit })).reasons;
    assert.deepEqual(await reasonsOf(byChance(0.1)), []);
    assert.deepEqual(await reasonsOf(atOnce(4)), ["at-once"]);
    // Fewer calls at once are tried first, and do not help.
    assert.deepEqual(await reasonsOf(slidingWindow(20, 1000, 1000)), ["wait", "at-once", "rate"]);
    assert.deepEqual(await reasonsOf(byChance(1, 503)), ["refusing"]);
    assert.equal(
      describeSlowdown({ role: "target", reason: "rate" }),
      "the target's server is busy, so calls are spaced out",
    );
  });

  describe("with a server that queues", () => {
    // Sixteen calls take 800 s, and the timeout is 120 s.
    const laptop = { workers: 1, latencyMs: 50_000, spread: 0.2, networkMs: 20, rows: 40 };

    for (const withTarget of [false, true]) {
      it(`wastes no call${withTarget ? ", when the target is on it too" : ""}`, async () => {
        for (const seed of SEEDS) {
          const { starts, answered, reasons } = await simulate({ ...laptop, withTarget, seed });
          assert.deepEqual(
            [answered, starts.length, reasons],
            [40, withTarget ? 80 : 40, ["queue"]],
          );
        }
      });
    }

    it("wastes no re-judge, and keeps its wait short once the queue is known", async () => {
      const early = await simulate({ ...laptop, rejudgeAtMs: 1000 });
      const late = await simulate({ ...laptop, rows: 80, rejudgeAtMs: 2_500_000 });
      assert.deepEqual([early.abandoned, late.abandoned], [0, 0]);
      assert.ok(late.rejudgeMs < 4 * laptop.latencyMs, `${late.rejudgeMs} ms`);
    });

    it("gives up only the call that never ends", async () => {
      const timeOf = (row) => (row === 30 ? Infinity : undefined);
      const { answered, errors, abandoned } = await simulate({ ...laptop, timeOf });
      assert.deepEqual([answered, errors, abandoned], [39, 1, 5]);
    });

    it("keeps four workers busy", async () => {
      const { seconds, abandoned } = await simulate({ workers: 4, latencyMs: 40_000, rows: 200 });
      assert.ok(abandoned === 0 && seconds <= 1.1 * 50 * 40, `${seconds} s`);
    });

    it("does not take uneven latencies for a queue", async () => {
      const uneven = { rows: 1000, latencyMs: 5000, spread: 0.7, calls: { concurrency: 4 } };
      const { seconds } = await simulate(uneven);
      assert.ok(seconds <= 1.15 * 250 * 5, `${seconds} s`);
    });
  });

  describe("recording latency", () => {
    async function recorded(scenario: Scenario) {
      const { latencies } = await simulate({ latencyMs: 500, networkMs: 0, ...scenario });
      const known = latencies.filter((ms) => ms !== undefined);
      const mean = known.reduce((a, b) => a + b) / known.length;
      return { known, mean, share: known.length / latencies.length };
    }

    for (const withTarget of [false, true]) {
      it(`leaves out the wait at a server that answers in turn${withTarget ? ", for two models" : ""}`, async () => {
        for (const rows of [10, 100]) {
          const { known, share } = await recorded({ workers: 1, rows, withTarget });
          assert.deepEqual([[...new Set(known)], share >= 0.8], [[500], true]);
        }
      });
    }

    it("follows uneven times there", async () => {
      for (const seed of SEEDS) {
        const { mean, share } = await recorded({ workers: 1, spread: 0.3, seed });
        assert.ok(Math.abs(mean - 500) < 40 && share > 0.8, `seed ${seed}: ${mean} ms, ${share}`);
      }
    });

    it("is not misled by calls that arrive out of order", async () => {
      const { known } = await recorded({ workers: 1, rows: 60, jitterMs: 3 });
      assert.ok(known.length >= 30 && known.every((ms) => Math.abs(ms - 500) < 20), String(known));
    });

    it("has none for the calls that waited at a server with four workers", async () => {
      const { known } = await recorded({ workers: 4, rows: 40 });
      assert.deepEqual([...new Set(known)], [500]);
    });

    it("keeps the slow calls of a short run at a server that works in parallel", async () => {
      const times = [900, 300, 2000, 350, 600, 1400, 420, 750, 3000, 500];
      const { known } = await recorded({ rows: 10, timeOf: (row) => times[row] });
      assert.deepEqual(
        known,
        times.toSorted((a, b) => a - b),
      );
    });

    it("keeps every call of a hosted service, however uneven", async () => {
      for (let seed = 1; seed <= 20; seed++) {
        const { share } = await recorded({ hosted: true, rows: 10, spread: 1, seed });
        assert.equal(share, 1, `seed ${seed}`);
      }
    });

    it("shortens none at a server that works in parallel", async () => {
      const timeOf = (row) => 200 + ((row * 7919) % 1800);
      const times = new Set(Array.from({ length: 100 }, (_, row) => timeOf(row)));
      for (const concurrency of [2, 4, 16]) {
        const { known, share } = await recorded({ timeOf, rows: 100, calls: { concurrency } });
        assert.deepEqual(
          known.filter((ms) => !times.has(ms)),
          [],
        );
        assert.ok(share >= 0.9, `${concurrency} at once: ${share}`);
      }
    });
  });

  describe("with a server that is down", () => {
    const hangs = { timeOf: () => Infinity };
    const overloaded = { limit: () => byChance(1, 503) };

    for (const rows of [10, 1000]) {
      for (const concurrency of [1, 16]) {
        const run = { rows, calls: { concurrency } };
        const name = `${rows} rows, ${concurrency} at once`;

        it(`stops after two timeouts: ${name}`, async () => {
          const { seconds, starts, errors, fault } = await simulate({ ...hangs, ...run });
          assert.deepEqual([Math.round(seconds), errors, fault.code], [240, 0, "timeout"]);
          assert.ok(starts.length <= concurrency + 1, `${starts.length} requests`);
          assert.match(fault.message, /^The judge failed\. No call was answered/);
        });

        it(`stops within 30 s of nothing but 503: ${name}`, async () => {
          const { seconds, starts, errors, fault } = await simulate({ ...overloaded, ...run });
          assert.ok(seconds <= 30 && starts.length <= 45, `${starts.length} in ${seconds} s`);
          // One row alone does not show whether the row or the server is at fault.
          assert.deepEqual([errors, fault.code], [concurrency === 1 ? 1 : 0, "overloaded"]);
        });
      }
    }

    it("stops two timeouts after the last reply", async () => {
      const timeOf = (_, now) => (now > 1000 ? Infinity : undefined);
      const { seconds, errors, fault } = await simulate({ timeOf, spread: 0.3 });
      assert.deepEqual([seconds < 242, errors, fault.code], [true, 0, "timeout"]);
    });

    it("stops within 30 s of nothing but server errors", async () => {
      const { seconds, fault } = await simulate({
        limit: () => byChance(1, 500),
        calls: { concurrency: 4 },
      });
      assert.deepEqual([seconds <= 30, fault.code], [true, "server"]);
    });

    it("waits out a minute's limit before it stops for 429, with few requests", async () => {
      const { seconds, starts, errors } = await simulate({ limit: () => byChance(1) });
      assert.ok(
        seconds > 60 && seconds < 95 && starts.length <= 60,
        `${starts.length} in ${seconds} s`,
      );
      assert.equal(errors, 0);
    });

    it("names the target", async () => {
      const { fault } = await simulate({ ...overloaded, withTarget: true });
      assert.match(fault.message, /^The target failed\. Every call was refused for 2\d s\./);
    });

    for (const [name, server] of Object.entries({ hangs, overloaded })) {
      it(`hands every row to a fallback: ${name}`, async () => {
        const { answered, fault } = await simulate({ ...server, withFallback: true });
        assert.deepEqual([answered, fault], [300, undefined]);
      });
    }

    it("blames the rows, and goes on, when only they fail", async () => {
      const isBad = (row) => row % 20 === 3;
      const limit = () => (call) => (isBad(call.row) ? { status: 503 } : undefined);
      const timeOf = (row) => (isBad(row) ? Infinity : undefined);
      for (const server of [{ limit }, { timeOf }]) {
        const { answered, errors, fault } = await simulate({ ...server, rows: 100 });
        assert.deepEqual([answered, errors, fault], [95, 5, undefined]);
      }
    });
  });
});
