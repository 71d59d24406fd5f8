import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configOf, FOLDER, observed, PROJECTS } from "./projects";
import { runConfig, useServer, verdictOf } from "./run";

/** A test scores by its pass. Its reason gives the mean of its assertions, unless that is 1. */
function assertionScore(feedback: string): number {
  return Number(/(?:^The score|with a score of) (\d+(?:\.\d+)?)/.exec(feedback)?.[1] ?? 1);
}

describe("a promptfoo project, beside what promptfoo 0.126 did with it", () => {
  const held = useServer();

  for (const project of PROJECTS) {
    it(`sends the same requests and reaches the same verdicts: ${project}`, async () => {
      const { records } = await runConfig(configOf(project));
      const tests = records.map((record) => ({
        verdict: verdictOf(record),
        output: record.content.output,
        score:
          record.outcome.status === "scored"
            ? assertionScore(record.outcome.verdict.feedback)
            : undefined,
      }));
      const recorded = JSON.parse(readFileSync(join(FOLDER, project, "recorded.json"), "utf8"));
      assert.deepEqual(observed(held.server, tests), recorded);
    });
  }
});
