import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseStringPromise } from "xml2js";
import { judgelens } from "../../harness/command";
import { startGitHubServer } from "../../harness/github-server";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, rowNumber, useJudge } from "../support/judging";
import { commandsIn, HOSTILE_LINE, rendered } from "./hostile";

const TOKEN = "ghs_test0123456789";

describe("reports from the command", () => {
  const bench = useJudge();
  let cwd;
  let github;
  beforeEach(async () => {
    github = await startGitHubServer();
    const rows = numberedRows(12).map((row, n) => ({
      ...row,
      input: `${HOSTILE_LINE} ${row.input}`,
      model: n < 6 ? "small" : "large",
      tags: ["::error::tag"],
    }));
    cwd = scratchFolder({
      ".git/HEAD": "",
      "evals/rows.judge.yaml": "gate: { floors: { tone: 5 } }",
      "evals/rows.jsonl": jsonl(rows),
      "event.json": JSON.stringify({ pull_request: { number: 7 } }),
    });
  });
  afterEach(() => github.close());

  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const judge = (command, ...flags) => {
    const model = ["--judge", "openai-compatible:m", "--base-url", bench.server.baseUrl];
    const env = {
      GITHUB_API_URL: github.url,
      GITHUB_REPOSITORY: "team/project",
      GITHUB_EVENT_PATH: join(cwd, "event.json"),
      GITHUB_STEP_SUMMARY: join(cwd, "summary.md"),
      GITHUB_WORKSPACE: cwd,
      GITHUB_TOKEN: TOKEN,
    };
    const args = [command, "evals/rows.jsonl", ...model, "--criteria", "tone", "--no-cache"];
    return judgelens([...args, ...flags], { cwd, env });
  };
  const junit = async (name) => (await parseStringPromise(read(name))).testsuites.testsuite[0];
  const after = (texts, first, count) => texts.slice(texts.indexOf(first) + 1).slice(0, count);

  it("reports a run and a comparison, with the answer first and all text inert", async () => {
    const base = JSON.parse((await judge("run", "--json")).stdout);
    bench.server.respond = (request) => {
      const row = rowNumber(request);
      return row === 11 ? "?" : scores(request, row < 6 ? 2 : 8, HOSTILE_LINE);
    };
    const run = await judge("run", "--export", "out.xml");
    assert.match(run.stdout, /error::tag/);
    assert.deepEqual(commandsIn(run.stdout + run.stderr), []);

    const suite = await junit("out.xml");
    assert.deepEqual([suite.$.tests, suite.$.failures, suite.$.errors], ["12", "6", "1"]);
    assert.equal(suite.testcase.filter(({ failure }) => failure).length, 6);

    const [report, comparison] = await Promise.all([
      judgelens(["report", "latest"], { cwd }),
      judgelens(["report", "latest", "--against", base.runId], { cwd }),
    ]);
    const { texts, live } = rendered(report.stdout);
    // (6 × 2 + 5 × 8) / 11, and 5 of 11.
    assert.match(texts[1], /^4\.7 \/ 10 \(95% interval .*\) · 45% pass$/);
    assert.match(texts[2], /^11 of 12 scored · 1 error/);
    assert.match(after(texts, "small", 3).join("|"), /^2\.0 .*\|0%\|6 of 6$/);
    assert.match(after(texts, "large", 3).join("|"), /^8\.0 .*\|100%\|5 of 6$/);
    assert.deepEqual(after(texts, "Error", 2), ["12", "1"]);
    assert.match(report.stdout, /^judgelens run evals\/rows.jsonl --judge openai-compatible:m /m);
    assert.ok(!report.stdout.includes(bench.server.baseUrl));

    const changed = rendered(comparison.stdout);
    assert.match(changed.texts[1], /−3\.3/);
    assert.deepEqual(after(changed.texts, "tone", 1), ["8.0 → 4.7"]);
    assert.deepEqual([...live, ...changed.live], []);
    assert.deepEqual(commandsIn(report.stdout + comparison.stdout), []);
  });

  it("publishes a failed gate in every form, without the token", async () => {
    await judge("baseline");
    bench.server.respond = (request) => scores(request, 2, `${TOKEN} ${HOSTILE_LINE}`);
    const flags = [
      "--report",
      "out/gate.md",
      "--report",
      "out/gate.html",
      "--junit",
      "out/gate.xml",
      "--github",
      "--comment",
    ];
    const { code, stdout, stderr } = await judge("gate", ...flags);
    assert.equal(code, 1, stderr);

    const markdown = read("out/gate.md");
    const { texts, live } = rendered(markdown);
    assert.match(texts[1], /failed/i);
    assert.ok(texts.includes("8.0 → 2.0 on 12 rows"));
    assert.deepEqual(live, []);
    assert.equal(read("summary.md"), markdown);
    assert.match(read("out/gate.html"), /8\.0 → 2\.0 on 12 rows[^]*"reason":"[^"]*tone: /);
    assert.ok(!read("out/gate.html").includes(TOKEN));
    assert.ok(github.comments[0].body.endsWith(markdown));
    assert.ok((await junit("out/gate.xml")).testcase[0].failure);

    const [verdict, ...onLines] = commandsIn(stdout + stderr);
    assert.match(verdict, /^::error title=JudgeLens gate::/);
    assert.equal(onLines.length, 9);
    for (const line of onLines)
      assert.match(line, /^::error [^:]*file=evals\/rows.jsonl,line=\d+::/);

    assert.doesNotMatch(stdout + stderr + markdown + read("out/gate.xml"), /test0123456789/);
    assert.ok(github.requests.every(({ authorization }) => authorization === `Bearer ${TOKEN}`));
    assert.ok(!JSON.stringify(bench.server.requests).includes(TOKEN));
  });

  it("passes a gate whose token cannot write, and keeps --json one document", async () => {
    github.readOnly = true;
    const flags = ["--junit", "gate.xml", "--github", "--comment", "--json"];
    const { code, stdout, stderr } = await judge("gate", ...flags);
    assert.equal(code, 0, stderr);
    assert.equal(JSON.parse(stdout).passed, true);
    assert.match(stderr, /^::warning .*403.*pull-requests: write/m);
    assert.doesNotMatch(stderr, /^::error/m);
    assert.equal((await junit("gate.xml")).$.failures, "0");
  });

  it("keeps the token out of a gate's output when an error echoes it", async () => {
    bench.server.respond = (request) =>
      rowNumber(request) > 0
        ? scores(request, 8)
        : { status: 400, body: { error: { message: `Saw ${TOKEN}` } } };
    const { stdout, stderr } = await judge("gate", "--junit", "gate.xml", "--github", "--comment");
    for (const output of [stdout + stderr, read("gate.xml"), github.comments[0].body]) {
      assert.match(output, /Saw/);
      assert.doesNotMatch(output, /test0123456789/);
    }
  });

  it("refuses to write a report over the dataset, before any call", async () => {
    const { code, stderr } = await judge("gate", "--report", "evals/rows.jsonl");
    assert.equal(code, 2);
    assert.match(stderr, /End its name in \.md/);
    assert.deepEqual(bench.server.requests, []);
  });
});
