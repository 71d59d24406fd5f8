// Records what the built command does: npx tsx test/unit/recorded/write.ts

import assert from "node:assert/strict";
import { UNTRACED } from "./cache-keys";
import { OUTPUTS } from "./outputs";
import { play } from "./play";
import { writeRecordings } from "./recordings";
import { REQUESTS } from "./requests";

async function write(): Promise<void> {
  const recordings = new Map<string, object[]>();
  for (const [name, scenario] of Object.entries({ ...REQUESTS, ...OUTPUTS })) {
    const entries = await play(scenario);
    const traced = !JSON.stringify(entries).includes(UNTRACED);
    assert.ok(
      traced,
      `A cache key of ${name} is ${UNTRACED}, or by a model that it does not list.`,
    );
    recordings.set(name, entries);
  }
  writeRecordings(recordings);
}

void write();
