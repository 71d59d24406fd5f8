import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { type JudgeRequest, type ModelServer, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

const THREE = "criteria: [correctness, helpfulness, clarity]\n";
const FIVE = "criteria: [correctness, helpfulness, clarity, tone, safety]\n";

/** Steady: a good answer earns 8 to 10, by its version and the criterion, and junk earns 1. */
function respond({ text, criteria }: JudgeRequest): string {
  const [, row, version] = /Parcel (\d+) is on its way, says note (\d+)/.exec(text) ?? [];
  const grade = (place: number): number =>
    row === undefined ? 1 : 8 + ((Number(row) * (place + 1) + place + Number(version)) % 3);
  const judged = criteria.map((name, place) => [name, { reason: "So.", score: grade(place) }]);
  return JSON.stringify({ criteria: Object.fromEntries(judged) });
}

function dataset(rows: number, junk: number, version: number, references: boolean): string {
  return jsonl(
    Array.from({ length: rows }, (_, n) => ({
      id: `q${n}`,
      input: `Where is order ${n}?`,
      output:
        n < junk
          ? `Bananas${", is it".repeat(n % 3)}.`
          : `Parcel ${n} is on its way, says note ${version}${" today".repeat(n % 4)}.`,
      ...(references && { reference: `Parcel ${n} is on its way.` }),
    })),
  );
}

describe("judgelens gate on a small set", () => {
  let server: ModelServer;
  before(async () => (server = await startModelServer(respond)));
  after(() => server.close());

  async function gateAfter(
    rows: number,
    junk: number,
    suite: string,
    { references = false, version = 0 } = {},
  ) {
    const cwd = scratchFolder({
      "rows.jsonl": dataset(rows, 0, 0, references),
      "rows.judge.yaml": `judge: openai-compatible:judge\n${suite}`,
    });
    const env = { GITHUB_STEP_SUMMARY: join(cwd, "summary.md") };
    const run = (command: string, ...flags: string[]) =>
      judgelens([command, "rows.jsonl", "--base-url", server.baseUrl, ...flags], { cwd, env });
    const baseline = await run("baseline");
    assert.equal(baseline.code, 0, baseline.stderr);
    writeFileSync(join(cwd, "rows.jsonl"), dataset(rows, junk, version, references));
    const result = await run("gate", "--report", "gate.md", "--github");
    return { ...result, report: readFileSync(join(cwd, "gate.md"), "utf8") };
  }

  for (const [junk, rows, name, suite, options] of [
    [3, 3, "three criteria", THREE],
    [6, 6, "three criteria", THREE],
    [7, 8, "five criteria", FIVE],
    [7, 12, "five criteria", FIVE],
    [6, 20, "three criteria", THREE],
    [5, 10, "the default criteria", ""],
    [5, 10, "the other answers reworded", THREE, { version: 1 }],
    [6, 8, "references", "", { references: true }],
  ] as const) {
    it(`fails when ${junk} of ${rows} rows turn to junk, with ${name}`, async () => {
      const { code, stdout } = await gateAfter(rows, junk, suite, options);
      assert.match(stdout, /^✗ Gate failed\. Score fell from/);
      assert.equal(code, 1);
    });
  }

  it("passes a drop that is ordinary noise without a warning", async () => {
    const { code, stdout, report } = await gateAfter(4, 0, THREE, { version: 2 });
    assert.equal(code, 0);
    assert.match(stdout, /^✓ Gate passed\. .* which is within ordinary noise/);
    assert.match(report, /Gate passed\. .* within ordinary noise[^]*Judge \| Within noise/);
    assert.doesNotMatch(stdout + report, /::warning|look/);
  });

  it("passes two rows of junk in ten, and says that they are worth a look", async () => {
    const { code, stdout, report } = await gateAfter(10, 2, THREE);
    assert.equal(code, 0);
    assert.match(stdout, /^\? Gate passed, but a drop is worth a look\. Score fell[^]*::warning/);
    assert.match(report, /but a drop is worth a look[^]*Judge \| Worth a look/);
  });
});
