import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import {
  type JudgeRequest,
  type ModelServer,
  pairScores,
  scores,
  startModelServer,
} from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

const ROWS = Array.from({ length: 40 }, (_, n) => ({ id: `q${n}`, input: `Question ${n}?` }));
const SUITE = `judge: openai-compatible:judge
target: openai-compatible:writer
prompt: prompt.md
criteria: [helpfulness]
concurrency: 4
retries: 0
checks:
  - contains: answer
`;

const isTarget = ({ body }: JudgeRequest) => body.model === "writer";
const numberIn = ({ text }: JudgeRequest) => Number(/Question (\d+)/.exec(text)?.[1]);

/** The writer takes its manner from the prompt, and the judge dislikes a rude answer. */
function respond(request: JudgeRequest) {
  const { text } = request;
  if (isTarget(request)) {
    if (text.includes("Be silent")) return "…";
    const rude = text.includes("Be curt") && numberIn(request) % 2 === 0;
    return `A ${rude ? "rude" : "kind"} answer to: ${text.trim()}`;
  }
  const grades = [...text.matchAll(/A (rude|kind) answer/g)].map(([, manner]) =>
    manner === "rude" ? 3 : 9,
  );
  return request.pairwise ? pairScores(request, grades[0], grades[1]) : scores(request, grades[0]);
}

describe("judgelens baseline and gate, in a git repository", () => {
  let server: ModelServer;
  let cwd: string;

  const git = (...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" });
  const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);
  const judgeCalls = () => server.requests.filter((request) => !isTarget(request)).length;
  function run(command: string, ...flags: string[]) {
    server.requests.length = 0;
    return judgelens([command, "rows.jsonl", "--base-url", server.baseUrl, ...flags], { cwd });
  }
  async function gate(...flags: string[]) {
    const { code, stdout, stderr } = await run("gate", "--json", ...flags);
    assert.ok(stdout, stderr);
    const { runId, ...report } = JSON.parse(stdout);
    const statuses = report.stages.map(({ status }) => status).join(" ");
    return { code, statuses, ...report };
  }

  before(async () => {
    server = await startModelServer(respond);
    cwd = scratchFolder({
      "rows.jsonl": jsonl(ROWS),
      "rows.judge.yaml": SUITE,
      "prompt.md": "Be warm. {{input}}",
    });
    git("init", "--quiet");
    const { code, stdout } = await run("baseline");
    assert.equal(code, 0);
    assert.match(
      stdout,
      /^Wrote rows\.baseline\.json with 40 rows.*\n.*a drop of about \d+ points/,
    );
    git("add", ".");
    git(
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.com",
      "commit",
      "--no-gpg-sign",
      "-qm",
      "Start",
    );
  });
  afterEach(() => {
    server.respond = respond;
    assert.equal(git("status", "--porcelain", "rows.baseline.json"), "");
    git("checkout", "--quiet", ".");
  });
  after(() => server.close());

  it("passes with no calls", async () => {
    const { code, passed, statuses } = await gate();
    assert.deepEqual([code, passed, statuses], [0, true, "passed skipped passed skipped"]);
    assert.equal(server.requests.length, 0);
  });

  it("writes the same baseline from another port, with the rows in another order", async () => {
    await server.close();
    server = await startModelServer(respond);
    write("rows.jsonl", jsonl(ROWS.toReversed()));
    rmSync(join(cwd, "rows.baseline.json"));
    assert.equal((await run("baseline")).code, 0);
  });

  it("fails on a worse prompt, and says why before the rows to look at", async () => {
    write("prompt.md", "Be curt. {{input}}");
    const { code, stdout } = await run("gate");
    assert.equal(code, 1);
    assert.match(stdout, /^✗ Gate failed\. Score fell from 9\.0 to 6\.0 on 40 rows \(p < 0\.001\)/);
    assert.match(
      stdout,
      /Rows to look at \(judge\)\n {2}rows\.jsonl:1 {2}Score 9\.0 → 3\.0 {2}Question 0.*\n {4}answer {2}\S.*\n {4}reason {2}\w+: It earns 3\./,
    );
  });

  it("asks the judge nothing once a single row newly fails a check", async () => {
    write("prompt.md", "Be nice. {{input}}");
    write("rows.jsonl", jsonl(ROWS.with(39, { id: "q39", input: "Be silent." })));
    const { code, statuses } = await gate();
    assert.deepEqual([code, statuses], [1, "failed skipped skipped skipped"]);
    assert.deepEqual([server.requests.length, judgeCalls()], [40, 0]);
  });

  it("asks the target once for each row without a cache, and the judge only K times", async () => {
    write("rows.judge.yaml", `${SUITE}gate: { judgeRows: 7 }`);
    const { code, stages } = await gate("--no-cache");
    assert.deepEqual([code, stages[2].targeted], [0, { rows: 7, of: 40 }]);
    assert.deepEqual([server.requests.length, judgeCalls()], [47, 7]);
  });

  it("fails when a tenth of the rows are deleted, or left out by a limit", async () => {
    assert.match((await gate("--limit", "36")).headline, /failed\. 4 rows are missing: left out/);
    write("rows.jsonl", jsonl(ROWS.slice(4)));
    const { code, headline } = await gate();
    assert.equal(code, 1);
    assert.match(headline, /4 rows are missing: in the baseline, but no longer in the dataset/);
  });

  it("fails, and sets no baseline, when a tenth of the rows are in error", async () => {
    write("prompt.md", "Be gentle. {{input}}");
    server.respond = (request) =>
      !isTarget(request) && numberIn(request) % 10 === 5 ? "No verdict." : respond(request);
    const { code, headline, statuses } = await gate();
    assert.deepEqual([code, statuses], [1, "passed skipped failed skipped"]);
    assert.equal(headline, "Gate failed. 4 rows are in error.");
    assert.equal((await gate("--allow-missing", "10%")).code, 0);
    assert.equal((await run("baseline")).code, 1);
  });

  it("fails when a budget cuts the run short", async () => {
    const { code, headline } = await gate("--no-cache", "--budget", "calls=50");
    assert.equal(code, 1);
    assert.match(headline, /The run was cut short.*budget/);
  });

  it("gives the same answer after a kill and a rerun, and buys little twice", async () => {
    write("prompt.md", "Be curt, please. {{input}}");
    const doomed = run("gate");
    server.respond = (request) => {
      if (server.requests.length === 60) doomed.child.kill("SIGKILL");
      return respond(request);
    };
    assert.equal((await doomed).code, null);
    server.respond = respond;
    const resumed = await gate();
    assert.ok(server.requests.length <= 20 + 4, `${server.requests.length} calls`);
    assert.equal(resumed.code, 1);
    assert.deepEqual(resumed, await gate("--no-cache"));
  });

  it("plays a tournament in both orders against a production prompt", async () => {
    write("production.md", "Be curt. {{input}}");
    write("rows.judge.yaml", `${SUITE}gate: { tournament: { prompt: production.md } }`);
    const { code, stages } = await gate();
    assert.deepEqual([code, stages[3].measures[0].mean], [0, 0.75]);
    assert.equal(server.requests.filter(({ pairwise }) => pairwise).length, 80);
  });

  it("loses a tournament against better stored outputs", async () => {
    const folder = scratchFolder({
      "rows.jsonl": jsonl(ROWS.map((row) => ({ ...row, output: "A rude answer" }))),
      "live.jsonl": jsonl(ROWS.map((row) => ({ ...row, output: "A kind answer" }))),
      "rows.judge.yaml":
        "judge: openai-compatible:judge\ngate: { tournament: { outputs: live.jsonl } }",
    });
    const flags = ["--base-url", server.baseUrl];
    const { code, stdout } = await judgelens(["gate", "rows.jsonl", ...flags], { cwd: folder });
    assert.equal(code, 1);
    assert.match(stdout, /Against production: 0 won, 0 tied, 40 lost/);
  });

  it("exits 2, before any call, with nothing to check or a baseline of some rows", async () => {
    assert.equal((await run("baseline", "--sample", "5")).code, 2);
    const folder = scratchFolder({ "rows.jsonl": jsonl([{ input: "Hi?", output: "Hi." }]) });
    const { code, stderr } = await judgelens(["gate", "rows.jsonl"], { cwd: folder });
    assert.equal(code, 2);
    assert.match(stderr, /nothing to check/);
    assert.deepEqual([server.requests.length, existsSync(join(folder, ".judgelens"))], [0, false]);
  });
});
