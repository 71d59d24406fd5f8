import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseStringPromise } from "xml2js";
import { planCi } from "../../../src/app/ci/set-up-ci";
import { carryRename } from "../../../src/app/history/carry-rename";
import { Workspace } from "../../../src/app/workspace/workspace";
import { gate as gateFromLibrary } from "../../../src/library/gate";
import { judgelens } from "../../harness/command";
import { startGitHubServer } from "../../harness/github-server";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

const questions = Array.from({ length: 12 }, (_, n) => ({ input: `Question ${n}?` }));
const answers = (grade: number) =>
  jsonl(questions.map((row) => ({ ...row, output: `Grade ${grade}.` })));

describe("gating several suites and variants", () => {
  const bench = useJudge();
  let cwd: string;

  const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);
  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  const run = (...args: string[]) => judgelens(args, { cwd });
  const model = (name: string) => ({
    model: `openai-compatible:${name}`,
    baseUrl: bench.server.baseUrl,
  });
  const suite = (more = {}) =>
    JSON.stringify({ judge: model("judge"), criteria: ["tone"], ...more });
  const prompts = (...prompt: string[]) =>
    write("bot/chat.judge.yaml", suite({ prompt, target: model("writer") }));
  async function gate(...args: string[]) {
    const { code, stdout, stderr } = await run("gate", "--json", ...args);
    assert.ok(stdout, stderr);
    const report = JSON.parse(stdout);
    const lines = report.gates?.map(
      ({ suite, variant, report }) => `${variant ?? suite} ${report?.status}`,
    );
    return { ...report, code, lines };
  }

  beforeEach(() => {
    // The writer repeats its prompt, and the judge gives the grade that it finds.
    bench.server.respond = (request) => {
      const grade = Number(/Grade (\d+)/.exec(request.text)?.[1]);
      return request.body.model === "writer" ? `Grade ${grade}.` : scores(request, grade);
    };
    cwd = scratchFolder({
      ".git/HEAD": "ref: refs/heads/main\n",
      "faq/faq.jsonl": answers(9),
      "faq/faq.judge.yaml": suite(),
      "bot/chat.jsonl": jsonl(questions),
      "bot/good.md": "Grade 9. {{input}}",
      "bot/poor.md": "Grade 4. {{input}}",
    });
    prompts("good.md", "poor.md");
  });

  it("takes the whole repository, and holds each variant to a baseline of its own", async () => {
    const set = await run("baseline");
    assert.match(set.stdout, /^Wrote 3 of 3 baselines\./);
    assert.match(
      readdirSync(join(cwd, "bot")).join(),
      /chat\.baseline\.json.*chat\.poor-writer-\w{8}\.baseline\.json/,
    );
    const passing = await judgelens(["gate"], { cwd: join(cwd, "faq") });
    assert.equal(passing.code, 0);
    assert.match(
      passing.stdout,
      /^✓ Gate passed\. Of 3 gates, 3 passed\.\n\n(✓ .*: Gate passed.*\n){3}$/,
    );

    write("bot/good.md", "Grade 5. {{input}}");
    const { code, passed, lines } = await gate();
    assert.deepEqual(
      [code, passed, lines],
      [1, false, ["good.md failed", "poor.md passed", "faq/faq.judge.yaml passed"]],
    );
    assert.deepEqual((await gate("faq", "faq/faq.jsonl")).lines, ["faq/faq.judge.yaml passed"]);
    const chosen = await gate("bot/chat.jsonl", "--prompt", "bot/poor.md");
    assert.deepEqual([chosen.code, chosen.gates, chosen.stages.length], [0, undefined, 4]);
  });

  it("keeps a variant's baseline as others come and go", async () => {
    prompts("good.md");
    await run("baseline", "bot/chat.jsonl");
    const kept = read("bot/chat.baseline.json");
    prompts("poor.md", "good.md");
    const grown = await gate("bot/chat.jsonl");
    assert.deepEqual([grown.code, grown.lines], [2, ["poor.md undefined", "good.md passed"]]);
    assert.match(grown.gates[0].error, /nothing to check/);

    await run("baseline", "bot/chat.jsonl", "--prompt", "bot/poor.md");
    assert.equal(read("bot/chat.baseline.json"), kept);
    await run(
      "run",
      "bot/chat.jsonl",
      "--prompt",
      "bot/poor.md",
      "--shard",
      "1/1",
      "--store",
      "shard",
    );
    assert.equal(
      (await run("merge", "bot/chat.jsonl", "shard", "--gate", "--require-baseline")).code,
      0,
    );
    prompts("poor.md");
    assert.equal((await gate("bot/chat.jsonl")).code, 0);
  });

  it("gives the first variant a baseline that does not name its own", async () => {
    prompts("good.md");
    await run("baseline", "bot/chat.jsonl");
    const { variant, ...older } = JSON.parse(read("bot/chat.baseline.json"));
    write("bot/chat.baseline.json", JSON.stringify(older));
    prompts("good.md", "poor.md");
    write("bot/good.md", "Grade 2. {{input}}");
    const { lines, gates } = await gate("bot");
    assert.deepEqual(lines, ["good.md failed", "poor.md undefined"]);
    assert.match(gates[0].report.notices.join(), /names none of the suite's variants/);
  });

  it("keeps every variant's baseline when a prompt or the dataset is renamed", async () => {
    await run("baseline", "bot");
    for (const [from, to] of [
      ["bot/poor.md", "bot/plain.md"],
      ["bot/chat.jsonl", "bot/talk.jsonl"],
    ]) {
      renameSync(join(cwd, from), join(cwd, to));
      assert.equal((await run("runs", "rename", from, to, "--files")).code, 0);
      assert.deepEqual((await gate("bot")).lines, ["good.md passed", "plain.md passed"]);
    }
  });

  it("keeps renamed prompts' baselines from a prompt that is put before them", async () => {
    await run("baseline", "bot");
    renameSync(join(cwd, "bot/good.md"), join(cwd, "bot/fine.md"));
    await run("runs", "rename", "bot/good.md", "bot/fine.md");
    const again = await run("runs", "rename", "bot/good.md", "bot/fine.md", "--files");
    assert.match(again.stdout, /^JudgeLens has also:/);

    // This time the suite is corrected by hand.
    const move = { from: join(cwd, "bot/poor.md"), to: join(cwd, "bot/plain.md") };
    renameSync(move.from, move.to);
    write("bot/new.md", "Grade 2. {{input}}");
    prompts("new.md", "fine.md", "plain.md");
    await (await carryRename(Workspace.around(move.to), [move])).bringFiles();

    const { lines, gates } = await gate("bot");
    assert.deepEqual(lines, ["new.md undefined", "fine.md passed", "plain.md passed"]);
    assert.deepEqual([gates[1].report.notices, gates[2].report.notices], [[], []]);
  });

  it("writes one report of each kind, in which a suite that cannot run is a failure", async () => {
    await run("baseline");
    write("faq/faq.jsonl", answers(2));
    write("broken.judge.yaml", "judge: [");
    const github = await startGitHubServer();
    const env = {
      GITHUB_API_URL: github.url,
      GITHUB_REPOSITORY: "team/project",
      GITHUB_REF: "refs/pull/7/merge",
      GITHUB_TOKEN: "ghs_test0123456789",
      GITHUB_STEP_SUMMARY: join(cwd, "summary.md"),
    };
    const flags = ["--report", "out.md", "--junit", "out.xml", "--github", "--comment"];
    try {
      const { code, stdout } = await judgelens(["gate", ...flags], { cwd, env });
      assert.equal(code, 1);
      assert.match(stdout, /Of 4 gates, 1 failed, 1 could not be decided and 2 passed/);
      assert.match(stdout, /^::error title=JudgeLens%3A faq.*,file=faq\/faq\.jsonl,line=1::/m);
      assert.match(read("out.md"), /Gate failed[^]*Not decided[^]*Failed[^]*Passed/);
      assert.equal(read("summary.md"), read("out.md"));
      const { testsuites } = await parseStringPromise(read("out.xml"));
      assert.deepEqual([testsuites.testsuite.length, testsuites.$.errors], [4, "1"]);

      rmSync(join(cwd, "broken.judge.yaml"));
      write("faq/faq.jsonl", answers(9));
      assert.equal((await judgelens(["gate", ...flags], { cwd, env })).code, 0);
      assert.equal(github.comments.length, 1);
      assert.match(github.comments[0].body, /Of 3 gates, 3 passed/);
    } finally {
      await github.close();
    }
  });

  it("shares a suite's budget among its variants", async () => {
    const { code } = await run("baseline", "bot/chat.jsonl", "--budget", "calls=30");
    assert.deepEqual([code, bench.server.requests.length], [1, 30]);
  });

  it("refuses a folder with no suite, and flags that are for one run", async () => {
    for (const args of [[".git"], ["--shard", "1/2"], ["--export", "out.csv"]]) {
      assert.equal((await run("gate", ...args)).code, 2);
    }
    assert.equal(bench.server.requests.length, 0);
  });

  it("is written into a pipeline, and refused by the library", async () => {
    const request = {
      system: "github",
      folder: cwd,
      install: "https://git.example/j.git#v1",
    } as const;
    assert.match((await planCi(request)).text, /judgelens gate bot\/chat\.judge\.yaml/);
    await assert.rejects(planCi({ ...request, shards: 2 }), /the suite has several/);
    await assert.rejects(gateFromLibrary(join(cwd, "bot/chat.jsonl")), /the suite has several/);
  });
});
