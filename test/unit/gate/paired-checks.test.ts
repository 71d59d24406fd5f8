import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { decideGate } from "../../../src/core/gate/decide";
import { makeBaseline } from "../../../src/core/gate/make-baseline";
import type { Suite } from "../../../src/core/suite/schema";
import { judgelens } from "../../harness/command";
import { startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { rowNumber } from "../support/judging";
import { against, evidenceFor, gate, type Result, times } from "./evidence";

const JSON_CHECK = "valid JSON";
const SECRETS = "no secrets";
const FINE: Result = { score: 1, failedChecks: [] };

const missing = (...failedChecks: string[]): Result => ({ score: 0, failedChecks });
const rows = (...first: Result[]): Result[] => [...first, ...times(50 - first.length, FINE)];
const paired = (pairedChecks: boolean | string[], more: Suite = {}): Suite => ({
  checks: ["json", "noSecrets"],
  gate: { pairedChecks },
  ...more,
});

describe("gate.pairedChecks", () => {
  const [before, after] = [rows(missing(JSON_CHECK)), rows(FINE, missing(JSON_CHECK))];

  it("passes a miss that moved to another row, and lists it", () => {
    assert.equal(gate(before, after, paired(false)).passed, false);
    const { status, stages } = gate(before, after, paired(true));
    assert.deepEqual([status, stages[0].rows[0].kind], ["passed", "new-failure"]);
  });

  it("fails misses that have become more frequent, with or without a judge", () => {
    const worse = rows(FINE, ...times(7, missing(JSON_CHECK)));
    for (const more of [{}, { judge: "none", criteria: undefined }]) {
      assert.equal(gate(before, worse, paired(true, more)).passed, false);
      assert.equal(
        gate(times(3, FINE), times(3, missing(JSON_CHECK)), paired(true, more)).passed,
        false,
      );
    }
  });

  it("lets no check that got better hide one that got worse", () => {
    const [was, is] = [SECRETS, JSON_CHECK].map((name) => rows(...times(12, missing(name))));
    assert.match(gate(was, is, paired(true)).headline, /failed\. Pass rate of valid JSON fell/);
  });

  it("still blocks a check that it does not name, an added row, and a check that is new", () => {
    assert.equal(gate(rows(), rows(missing(SECRETS)), paired([JSON_CHECK])).passed, false);
    assert.equal(gate(rows(), [...rows(), missing(JSON_CHECK)], paired(true)).passed, false);
    const { baseline } = makeBaseline(evidenceFor(rows(), { checks: ["noSecrets"] }));
    assert.equal(decideGate({ ...evidenceFor(after, paired(true)), baseline }).passed, false);
  });

  it("refuses a name that is not a check's", () => {
    assert.throws(
      () => evidenceFor(before, paired(["jsno"])),
      /names jsno.*no secrets; valid JSON/,
    );
  });

  it("is not suggested for stored outputs, many failures or a leak", () => {
    function suggests(now: Result[], hasTarget = true): boolean {
      const evidence = against(before, now, paired(false));
      if (hasTarget) Object.assign(evidence.run.header, { subject: {} });
      return decideGate(evidence).stages[0].notes.join().includes("pairedChecks");
    }
    assert.equal(suggests(after), true);
    assert.equal(suggests(after, false), false);
    assert.equal(suggests(rows(...times(20, missing(JSON_CHECK)))), false);
    assert.equal(suggests(rows(missing(SECRETS))), false);
  });

  it("is suggested by the command, in words that then pass with the same baseline", async () => {
    let missed = 3;
    const server = await startModelServer((request) =>
      rowNumber(request) === missed ? "No." : "{}",
    );
    const suite =
      "judge: none\ntarget: openai-compatible:writer\nprompt: prompt.md\nchecks: [json]\n";
    const cwd = scratchFolder({
      "rows.jsonl": jsonl(Array.from({ length: 20 }, (_, n) => ({ input: `Question ${n}?` }))),
      "rows.judge.yaml": suite,
      "prompt.md": "{{input}}",
    });
    const run = (command: string) =>
      judgelens([command, "rows.jsonl", "--base-url", server.baseUrl, "--no-cache"], { cwd });
    try {
      assert.equal((await run("baseline")).code, 0);
      missed = 4;
      const strict = await run("gate");
      const [, setting] = /set (pairedChecks: \[.*\]) in/.exec(strict.stdout) ?? [];
      assert.deepEqual([strict.code, setting], [1, 'pairedChecks: ["valid JSON"]']);
      writeFileSync(join(cwd, "rows.judge.yaml"), `${suite}gate: { ${setting} }\n`);
      const { code, stdout } = await run("gate");
      assert.match(stdout, /^✓ Gate passed[^]*Failures that do not block/);
      assert.equal(code, 0);
    } finally {
      await server.close();
    }
  });
});
