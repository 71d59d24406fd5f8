import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { planCi } from "../../../src/app/ci/set-up-ci";
import { judgelens } from "../../harness/command";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { scratchFolder } from "../../harness/scratch";
import { graded, gradedRows, suiteFor } from "../pipeline/project";

const CHECK = "checks: [{ contains: Grade }]\n";
const REPORTS = ["--report", "gate.md", "--junit", "gate.xml", "--github"];
const TOKEN = "ghs_0123456789abcdefghij";

describe("a gate that must not read as green", () => {
  let server: ModelServer;
  let made: string;
  let suite: string;

  function project(changes: Record<string, string | null> = {}) {
    const cwd = scratchFolder();
    cpSync(made, cwd, { recursive: true });
    for (const [name, text] of Object.entries(changes)) {
      if (text === null) rmSync(join(cwd, name), { recursive: true });
      else writeFileSync(join(cwd, name), text);
    }
    const env = { GITHUB_TOKEN: TOKEN, GITHUB_STEP_SUMMARY: join(cwd, "summary.md") };
    return {
      cwd,
      read: (name: string) => readFileSync(join(cwd, name), "utf8"),
      run: (line: string, ...more: string[]) =>
        judgelens([...line.split(" "), ...more], { cwd, env }),
    };
  }

  before(async () => {
    server = await startModelServer((request) =>
      request.text.includes("Echo")
        ? { status: 400, body: { error: { message: `No such thing as ${TOKEN}` } } }
        : graded(request),
    );
    suite = suiteFor(server.baseUrl) + CHECK;
    made = scratchFolder({ "qa.jsonl": gradedRows(8), "qa.judge.yaml": suite });
    const results = await Promise.all([
      judgelens(["baseline", "qa.jsonl"], { cwd: made }),
      ...["1", "2"].map((index) =>
        judgelens(["run", "qa.jsonl", "--shard", `${index}/2`, "--store", `shards/${index}`], {
          cwd: made,
        }),
      ),
    ]);
    for (const { code, stderr } of results) assert.equal(code, 0, stderr);
  });
  after(() => server.close());

  it("says that a deleted baseline was not compared, and fails where one is required", async () => {
    const { run, read } = project({ "qa.baseline.json": null, "gate.md": "Gate passed." });
    const [lenient, strict, merged] = await Promise.all([
      run("gate qa.jsonl"),
      run("gate qa.jsonl --require-baseline", ...REPORTS),
      run("merge qa.jsonl shards --gate --require-baseline"),
    ]);
    assert.deepEqual([lenient.code, strict.code, merged.code], [0, 2, 2]);
    assert.match(lenient.stdout, /Gate passed on the checks alone, with no baseline/);
    assert.match(merged.stderr, /There is no qa.baseline.json/);
    assert.match(read("gate.md"), /Gate failed[^]*There is no/);
  });

  it("requires the baseline in the pipeline of a suite that has one", async () => {
    const pipeline = async ({ cwd: folder }: { cwd: string }, shards?: number) =>
      (await planCi({ system: "github", folder, install: "https://a.test/j.git", shards })).text;
    assert.match(await pipeline(project()), /judgelens gate .*--require-baseline/);
    assert.match(await pipeline(project(), 2), /judgelens merge .*--require-baseline/);
    assert.doesNotMatch(await pipeline(project({ "qa.baseline.json": null })), /--require/);
  });

  it("refuses shards from before the suite gained a check, but not a limit", async () => {
    const merge = (text: string) =>
      project({ "qa.judge.yaml": text }).run("merge qa.jsonl shards --gate");
    const [stale, fine] = await Promise.all([
      merge(suite.replace("Grade }", "Grade }, json")),
      merge(`${suite}concurrency: 2\ngate: { tolerance: 5% }\n`),
    ]);
    assert.deepEqual([stale.code, fine.code], [1, 0]);
    assert.match(stale.stderr, /The suite has changed since/);
  });

  it("reports a missing shard in every form", async () => {
    const { run, read } = project({ "shards/2": null });
    const { code, stdout } = await run("merge qa.jsonl shards --gate", ...REPORTS);
    assert.equal(code, 1);
    assert.match(stdout, /^::error .*Shard 2\/2 is missing/);
    assert.match(read("gate.xml"), /errors="1"[^]*Shard 2\/2 is missing/);
    for (const name of ["gate.md", "summary.md"]) {
      assert.match(read(name), /Gate failed[^]*is missing/);
    }
  });

  it("names a check that was removed, and fails when no row is left to check", async () => {
    const [removed, empty] = await Promise.all([
      project({ "qa.judge.yaml": suite.replace(CHECK, "") }).run("gate qa.jsonl"),
      project({ "qa.baseline.json": null, "qa.jsonl": gradedRows(1) + "{\n".repeat(30) }).run(
        "gate qa.jsonl --sample 2 --allow-missing 2",
      ),
    ]);
    assert.match(removed.stdout, /no longer checked: contains/);
    assert.equal(empty.code, 1);
    assert.match(empty.stdout, /No row is left to check/);
  });

  it("keeps the token out of a shard, its merge and a baseline", async () => {
    const rows = `${gradedRows(8)}{"input":"Echo","output":"Grade 5"}\n`;
    const { run } = project({ "qa.jsonl": rows, shards: null });
    const shard = await run("gate qa.jsonl --shard 1/1 --store shards/1");
    const others = await Promise.all([
      run("merge qa.jsonl shards --gate --json"),
      run("merge qa.jsonl shards --baseline"),
      run("baseline qa.jsonl"),
    ]);
    for (const { stdout, stderr } of [shard, ...others]) {
      assert.match(stdout, /No such thing as/);
      assert.ok(!(stdout + stderr).includes(TOKEN), stdout + stderr);
    }
  });
});
