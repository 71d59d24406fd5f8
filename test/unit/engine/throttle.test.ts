import assert from "node:assert/strict";
import { Throttle } from "../../../src/engine/calls/limits/throttle";
import { RATE_LIMITS } from "../support/rate-limits";

const UNLIMITED = { concurrency: 64, requestsPerMinute: Infinity, tokensPerMinute: Infinity };
const REFUSAL_MS = 2;

/** Runs calls against `allows` on a simulated clock, a millisecond at a time. */
function simulate(calls: number, allows, { latencyMs = 50, waitMs = 1000, ...limits } = {}) {
  const allowance = { ...UNLIMITED, ...limits };
  const throttle = new Throttle(() => 0.5);
  const starts = [];
  let inFlight = [];
  let left = calls;
  let now = 0;

  function admit() {
    for (; left > 0 && throttle.earliestStart(allowance) <= now; left--) {
      throttle.start(now, 100, allowance);
      starts.push(now);
      const accepted = allows(now, inFlight.filter((call) => call.accepted).length);
      inFlight.push({ started: now, accepted, ends: now + (accepted ? latencyMs : REFUSAL_MS) });
    }
  }

  for (; left > 0 || inFlight.length > 0; now++) {
    assert.ok(now < 3_600_000, "The run never ends.");
    for (const call of inFlight.filter(({ ends }) => ends <= now)) {
      const refusal = { kind: "limited", waitMs: waitMs ?? undefined };
      throttle.finish(call.started, now, call.accepted ? { kind: "accepted" } : refusal);
      if (!call.accepted) left++;
      inFlight = inFlight.filter((other) => other !== call);
      // As the limiter does, a slot is filled the moment that it is free.
      admit();
    }
    admit();
  }
  return { seconds: now / 1000, refusals: starts.length - calls, starts };
}

describe("the throttle, on a simulated clock", () => {
  for (const [name, limit] of Object.entries(RATE_LIMITS)) {
    for (const server of [{ latencyMs: 1 }, { latencyMs: 200 }, { waitMs: null }]) {
      it(`settles near a ${name} of 20 a second, with ${JSON.stringify(server)}`, () => {
        const { seconds, refusals } = simulate(300, limit(20), server);
        assert.ok(refusals <= 60, `${refusals} refusals`);
        assert.ok(seconds <= 1.25 * 14, `${seconds} s`);
      });
    }

    it(`stays near that ${name} over a long run`, () => {
      const { seconds, refusals } = simulate(6000, limit(20));
      assert.ok(refusals <= 120 && seconds <= 1.25 * 300, `${refusals} refusals in ${seconds} s`);
    });
  }

  it("starts no call during a wait", () => {
    const { starts } = simulate(100, RATE_LIMITS["sliding window"](20), { waitMs: 5000 });
    assert.deepEqual(
      starts.filter((time) => time > REFUSAL_MS && time < 5000),
      [],
    );
  });

  it("speeds up again when the limit is lifted", () => {
    const limit = RATE_LIMITS["sliding window"](20);
    // At the limit, these calls would take 500 s.
    const { seconds } = simulate(10_000, (now) => now > 5000 || limit(now));
    assert.ok(seconds < 40, `${seconds} s`);
  });

  it("keeps to a free tier's 15 calls a minute", () => {
    const limit = RATE_LIMITS["sliding window"](15);
    const server = { waitMs: 60_000, latencyMs: 1000, concurrency: 16 };
    const { seconds, refusals } = simulate(90, (now) => limit(now / 60), server);
    assert.ok(refusals <= 10 && seconds <= 1.25 * 360, `${refusals} refusals in ${seconds} s`);
  });

  it("copes with a server that bounds the calls in flight", () => {
    const { seconds, refusals } = simulate(400, (now, busy) => busy < 8, { latencyMs: 1000 });
    assert.ok(refusals <= 100 && seconds <= 1.5 * 50, `${refusals} refusals in ${seconds} s`);
  });

  it("is not slowed for good by one stray refusal", () => {
    let calls = 0;
    assert.ok(simulate(1000, () => ++calls !== 70).seconds < 3);
  });

  it("stops pacing when that does nothing against the refusals", () => {
    let calls = 0;
    const server = { waitMs: 20, latencyMs: 100, concurrency: 16 };
    // At the pace that the first refusals suggest, these calls would take over a minute.
    const { seconds } = simulate(600, () => ++calls % 10 !== 0, server);
    assert.ok(seconds < 30, `${seconds} s`);
  });

  it("keeps to the requests and tokens a minute that are set", () => {
    assert.equal(simulate(11, () => true, { requestsPerMinute: 60 }).starts.at(-1), 10_000);
    assert.equal(simulate(11, () => true, { tokensPerMinute: 3000 }).starts.at(-1), 20_000);
  });
});
