import assert from "node:assert/strict";
import { fault, useSimulation } from "./simulation";

const limits = (requests, tokens) => ({
  "x-ratelimit-remaining-requests": requests[0],
  "x-ratelimit-reset-requests": requests[1],
  "x-ratelimit-remaining-tokens": tokens[0],
  "x-ratelimit-reset-tokens": tokens[1],
});

describe("wait hints", () => {
  const bench = useSimulation();
  const waitAfter = async (answer) => (await bench.failure("openai:m", answer)).details.waitMs;

  for (const [headers, error, waitMs] of [
    [{ "retry-after-ms": "250", "retry-after": "1" }, {}, 250],
    [{ "retry-after": "2" }, {}, 2000],
    [{ "retry-after": "-1" }, {}, undefined],
    [{ "retry-after": "soon" }, {}, undefined],
    [limits(["0", "1s"], ["900", "6m0s"]), {}, 1000],
    [limits(["5", "1s"], ["0", "6m0s"]), {}, 360_000],
    [limits(["0", "2m59.5s"], ["0", "172ms"]), {}, 179_500],
    [limits(["90", "2m59.5s"], ["12", "172ms"]), {}, 172],
    [limits(["90", "1s"], ["12", "8s"]), { message: "Limit on tokens per minute" }, 8000],
    [limits(["0", "7"], ["900", "0"]), {}, 7000],
    [limits(["-1", "0"], ["-1", "0"]), {}, undefined],
    [{}, { details: [{ "@type": "google.rpc.RetryInfo", retryDelay: "36s" }] }, 36_000],
    [{}, { message: "Please try again in 1m2.5s. Need more?" }, 62_500],
    [{}, { message: "Please try again in 20ms." }, 20],
    [{}, { message: "Please retry after 6 seconds." }, 6000],
    [{}, { message: "Try again in 2 minutes" }, 120_000],
    [{}, { message: "Try again in a while" }, undefined],
  ]) {
    it(`reads ${JSON.stringify({ ...headers, ...error })} as ${waitMs}`, async () => {
      assert.equal(await waitAfter(fault(429, error, headers)), waitMs);
    });
  }

  const inAnHour = () => new Date(Date.now() + 3_600_000);
  for (const [format, headers] of Object.entries({
    "an HTTP date": () => ({ "retry-after": inAnHour().toUTCString() }),
    "a time since 1970": () => ({ "x-ratelimit-reset": String(inAnHour().getTime()) }),
    "RFC 3339": () => ({
      "anthropic-ratelimit-requests-remaining": "4",
      "anthropic-ratelimit-requests-reset": new Date(Date.now() + 60_000).toISOString(),
      "anthropic-ratelimit-output-tokens-remaining": "0",
      "anthropic-ratelimit-output-tokens-reset": inAnHour().toISOString(),
    }),
  })) {
    it(`reads ${format}`, async () => {
      assert.equal(Math.round((await waitAfter(fault(429, {}, headers()))) / 600_000), 6);
    });
  }

  it("ignores reset headers when the call was not refused", async () => {
    assert.equal(await waitAfter(fault(500, {}, limits(["0", "6m0s"], ["1", "1s"]))), undefined);
  });
});
