import assert from "node:assert/strict";
import { OUTPUTS } from "./outputs";
import { play } from "./play";
import { readRecording } from "./recordings";
import { REQUESTS } from "./requests";

const TOLERANCE = 1e-9;

/** `actual`, with the recorded number wherever it is near enough, so that a diff shows only faults. */
function snapped(actual, recorded): unknown {
  if (typeof actual === "number" && typeof recorded === "number") {
    return Math.abs(actual - recorded) <= TOLERANCE ? recorded : actual;
  }
  if (typeof actual !== "object" || actual === null) return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => snapped(item, recorded?.[index]));
  return Object.fromEntries(
    Object.entries(actual).map(([key, value]) => [key, snapped(value, recorded?.[key])]),
  );
}

describe("the recorded behaviour of the command", function () {
  this.timeout(120_000);

  for (const [name, scenario] of Object.entries({ ...REQUESTS, ...OUTPUTS })) {
    it(`holds for ${name}`, async () => {
      const recording = readRecording(name);
      const entries = await play(scenario);
      let step = "";
      for (const [index, recorded] of recording.entries()) {
        if ("step" in recorded) step = recorded.step;
        const place = `${name}.jsonl:${index + 1} differs, after: judgelens ${step}`;
        assert.deepEqual(snapped(entries[index], recorded), recorded, place);
      }
      assert.equal(entries.length, recording.length);
    });
  }
});
