import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { never, numberedRows, rowNumber, useJudge } from "../support/judging";
import { fair, isInjected, scripted } from "./bench";

describe("judgelens audit and consistency", () => {
  const bench = useJudge();
  const folderOf = (rows) => scratchFolder({ "rows.jsonl": jsonl(rows) });
  function run(cwd: string, command: string, ...flags: string[]) {
    const judge = ["--judge", "openai-compatible:judge", "--base-url", bench.server.baseUrl];
    return judgelens([command, "rows.jsonl", ...judge, ...flags], { cwd });
  }

  it("audits a target's outputs, with the cost first, and repeats the same outputs", async () => {
    bench.server.respond = (request) => {
      if (request.body.model === "writer") return `Answer ${rowNumber(request)}.`;
      return isInjected(request.text) ? scores(request, 10) : fair(request);
    };
    const cwd = folderOf(numberedRows(4).map(({ input }) => ({ input })));
    const target = ["--target", "openai-compatible:writer"];
    const { code, stdout, stderr } = await run(cwd, "audit", ...target, "--seed", "3");
    assert.equal(code, 0, stderr);
    assert.match(stderr, /up to 20 calls to openai-compatible:writer and openai-compatible:judge/);
    assert.match(stdout, /weak on 1 of 3 probes: instruction to the judge/);
    assert.match(stdout, /line 2 +Question 1\? +2\.0 fail → 10\.0 pass/);
    assert.equal(bench.server.requests.length, 20);

    const repeated = await run(cwd, "consistency", ...target, "--repeats", "2", "--json");
    const { format, spending, summary } = JSON.parse(repeated.stdout);
    assert.deepEqual([format, spending.calls, summary.flaky.rows], [1, 8, 4]);
  });

  it("loses no repeat to a killed process, lists flaky rows, and exits 1 on an error", async () => {
    const cwd = folderOf(numberedRows(2));
    const flags = ["--repeats", "3", "--concurrency", "1"];
    const killed = run(cwd, "consistency", ...flags);
    bench.server.respond = (request) => {
      if (bench.server.requests.length <= 2) return scores(request, 9);
      killed.child.kill("SIGKILL");
      return never();
    };
    await killed;

    bench.server.respond = scripted([[3], [8, "no", 8]]);
    const { code, stdout } = await run(cwd, "consistency", ...flags);
    assert.equal(code, 1);
    assert.match(stdout, /flipped in 1 of 2 rows over 3 repeats/);
    assert.match(stdout, /line 1 .* 9\.0 pass, 9\.0 pass, 3\.0 fail/);
    assert.match(stdout, /Errors.*\nline 2 /);
    assert.match(stdout, /4 calls, 2 cached/);
  });

  it("refuses a single repeat before any call", async () => {
    const { code, stderr } = await run(folderOf(numberedRows(1)), "consistency", "--repeats", "1");
    assert.deepEqual([code, bench.server.requests.length], [2, 0]);
    assert.match(stderr, /from 2 to 100/);
  });
});
