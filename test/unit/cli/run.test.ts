import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";
import { never, numberedRows, rowNumber, useJudge } from "../support/judging";

describe("judgelens run", () => {
  const bench = useJudge();
  const judgeFlags = () => ["--judge", "openai-compatible:m", "--base-url", bench.server.baseUrl];
  const run = (cwd, ...flags) =>
    judgelens(["run", "rows.jsonl", ...judgeFlags(), ...flags], { cwd });
  const folderWith = (rows, files = {}) => scratchFolder({ "rows.jsonl": jsonl(rows), ...files });

  it("prints one JSON document, in file order, and exits 0 on low scores", async () => {
    const { server } = bench;
    server.respond = async (request) => {
      if (rowNumber(request) === 0) await waitFor("the others", () => server.requests.length === 4);
      return scores(request, rowNumber(request) === 0 ? 10 : 1, "Why.");
    };
    const flags = ["--json", "--criteria", "tone", "--concurrency", "2"];
    const { code, stdout } = await run(folderWith(numberedRows(4)), ...flags);
    const { format, mode, judge, rows, summary } = JSON.parse(stdout);
    assert.deepEqual([code, format, mode, judge], [0, 1, "pointwise", "openai-compatible:m"]);
    assert.deepEqual(
      rows.map(({ id, line, status, score, pass }) => [id, line, status, score, pass]),
      [0, 1, 2, 3].map((n) => [`r${n}`, n + 1, "scored", n === 0 ? 1 : 0, n === 0]),
    );
    assert.deepEqual(rows[0].criteria, { tone: { score: 1, reason: "Why." } });
    assert.deepEqual([summary.score, summary.passRate, summary.calls], [0.25, 0.25, 4]);
  });

  it("prints a summary in which row and model text cannot steer the terminal", async () => {
    bench.server.respond = (request) => scores(request, 2, "Bad\x1b[2J\n::error::x");
    const { stdout } = await run(folderWith([{ input: "Hi\x1b]0;title\x07", output: "No" }]));
    assert.match(stdout, /2\.0 \/ 10.*0% pass\n1 of 1 scored/);
    assert.match(stdout, /helpfulness: Bad/);
    assert.ok(!stdout.includes("\x1b") && !stdout.includes("\n::"));
  });

  it("judges the other rows beside a broken line, and exits 1", async () => {
    const { code, stdout } = await run(
      scratchFolder({ "rows.jsonl": `{oops\n${jsonl(numberedRows(2))}` }),
    );
    assert.equal(code, 1);
    assert.match(stdout, /2 of 3 scored · 1 error/);
    assert.match(stdout, /line 1 .*not valid JSON/);
  });

  it("picks up the suite, runs one directly, and lets flags override it", async () => {
    const suite = `judge: openai-compatible:m\nbaseUrl: ${bench.server.baseUrl}\ncriteria: [tone]\n`;
    const cwd = folderWith(numberedRows(1), {
      "rows.judge.yaml": suite,
      "suites/strict.judge.yaml": `${suite.replace("tone", "safety")}dataset: ../rows.jsonl`,
    });
    await judgelens(["run", "rows.jsonl"], { cwd });
    await judgelens(["run", "suites/strict.judge.yaml"], { cwd });
    await judgelens(["run", "rows.jsonl", "--criteria", "wit, charm"], { cwd });
    const asked = bench.server.requests.map(({ criteria }) => criteria);
    assert.deepEqual(asked, [["tone"], ["safety"], ["wit", "charm"]]);
  });

  it("says plainly when it falls back on the offline heuristic", async () => {
    const cwd = folderWith(numberedRows(1));
    const { stdout, stderr } = await judgelens(["run", "rows.jsonl"], { cwd });
    assert.match(stderr, /No judge is named/);
    assert.match(stdout, /Offline heuristic, not a model/);
  });

  it("keeps its store at the repository's root, or where it is told to", async () => {
    const cwd = scratchFolder({ ".git/HEAD": "", "evals/rows.jsonl": jsonl(numberedRows(1)) });
    await run(join(cwd, "evals"));
    await run(join(cwd, "evals"), "--store", "elsewhere");
    assert.ok(existsSync(join(cwd, ".judgelens", ".gitignore")));
    assert.ok(existsSync(join(cwd, "evals", "elsewhere", "runs")));
  });

  it("shares the store that the editor made in a folder of the repository", async () => {
    const files = {
      "app/.judgelens/.gitignore": "",
      "app/evals/rows.jsonl": jsonl(numberedRows(1)),
    };
    const cwd = scratchFolder({ ".git/HEAD": "", ...files });
    await run(join(cwd, "app", "evals"));
    assert.ok(existsSync(join(cwd, "app", ".judgelens", "runs")));
  });

  for (const [name, files, flags, message] of [
    ["a missing file", {}, [], /no file rows\.jsonl/],
    ["an empty file", { "rows.jsonl": "\n" }, [], /has no rows/],
    ["rows without outputs", { "rows.jsonl": '{"input":"Hi"}' }, [], /needs a prompt or a target/],
    ["rows without inputs", { "rows.jsonl": '{"output":"Hi"}' }, [], /Line 1.*"input"/],
    ["a bad suite", { "rows.judge.yaml": "\nsamples: 0" }, [], /rows\.judge\.yaml:2:10: samples/],
    ["a bad count", {}, ["--samples", "0"], /--samples must be/],
    ["a bad judge", {}, ["--judge", "gpt-4"], /--judge "gpt-4" is not a model/],
    ["an unknown flag", {}, ["--nope"], /unknown option/],
    [
      "a store that is a file",
      { "rows.jsonl": jsonl(numberedRows(1)) },
      ["--store", "rows.jsonl"],
      /Cannot write/,
    ],
  ]) {
    it(`exits 2 on ${name}, before any call`, async () => {
      const { code, stdout, stderr } = await run(scratchFolder(files), "--json", ...flags);
      assert.deepEqual([code, stdout, bench.server.requests.length], [2, "", 0]);
      assert.match(stderr, message);
    });
  }

  // Windows ends a process outright when another signals it.
  const withSignals = process.platform === "win32" ? it.skip : it;
  withSignals("lists every row and exits 130 when interrupted", async () => {
    bench.server.respond = (request) => (rowNumber(request) < 2 ? scores(request, 8) : never());
    const running = run(folderWith(numberedRows(40)), "--json", "--concurrency", "1");
    await waitFor("a hung call", () => bench.server.requests.length === 3);
    running.child.kill("SIGINT");
    const { code, stdout } = await running;
    assert.equal(code, 130);
    assert.deepEqual(
      JSON.parse(stdout).rows.map(({ status }) => status),
      [...Array(2).fill("scored"), ...Array(38).fill("skipped")],
    );
  });
});
