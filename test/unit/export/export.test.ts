import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { pairScores, scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

const AWKWARD_ROWS = [
  {
    id: "00420",
    input: 'Say "well, no",\nthen stop; café 中文 🙂',
    output: '{"say":"well, \\"no\\""}',
    reference: ["x || y", "z"],
    contexts: ["x || y", 'a, "b"'],
    label: "pass",
    tags: ["a,b", "c"],
  },
  {
    id: "9007199254740993",
    input: [{ role: "user", content: "What is 2 less 7?" }],
    output: "-5",
    reference: "None",
  },
  { id: "blank", input: "Say nothing.", output: "", reference: "Silence" },
];

const CHECKS = [
  { equals: "007" },
  { equals: { a: [1] }, not: true },
  { contains: ["a", "b"], ignoreCase: true, name: "Both" },
  { containsAny: "[a, b]", not: true },
  { startsWith: "'a'" },
  { regex: String.raw`(?si)\p{L}.` },
  { length: { max: 3, unit: "words" } },
  { json: true },
  { jsonSchema: { required: ["a"] } },
  { containsJson: true },
  { noSecrets: true },
  { noPersonalData: ["email"] },
];

describe("exporting a run", () => {
  const bench = useJudge();
  const run = (cwd, ...flags) => {
    const judge = ["--judge", "openai-compatible:m", "--base-url", bench.server.baseUrl];
    return judgelens(["run", "rows.jsonl", ...judge, "--criteria", "tone", ...flags], { cwd });
  };
  const folderWith = (rows, files = {}) => scratchFolder({ "rows.jsonl": jsonl(rows), ...files });
  const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");
  const shown = async (cwd, name) => {
    const { code, stdout } = await judgelens(["datasets", "show", name, "--json"], { cwd });
    assert.equal(code, 0, stdout);
    return JSON.parse(stdout).rows.map(({ line, endLine, fingerprint, ...row }) => row);
  };

  for (const name of ["out.jsonl", "out.json", "out.csv"]) {
    it(`writes ${name}, which reads again as the same rows`, async () => {
      const cwd = folderWith(AWKWARD_ROWS);
      assert.equal((await run(cwd, "--export", name)).code, 0);
      assert.deepEqual(await shown(cwd, name), AWKWARD_ROWS);
    });

    it(`keeps a row's checks in ${name}`, async () => {
      const rows = [{ id: "c", input: "Which?", output: "This", checks: CHECKS }];
      const cwd = folderWith(rows);
      await run(cwd, "--export", name);
      assert.deepEqual(await shown(cwd, name), rows);
    });

    it(`does not turn the judge's winner in ${name} into a person's label`, async () => {
      bench.server.respond = (request) => pairScores(request, 5, 5);
      const rows = [{ id: "p", input: "Which?", output_a: "This", output_b: "That" }];
      const cwd = folderWith(rows);
      await run(cwd, "--export", name);
      assert.match(read(cwd, name), /"tie"/);
      assert.deepEqual(await shown(cwd, name), rows);
    });
  }

  it("keeps file order, and gives an unscored row no score", async () => {
    const { server } = bench;
    server.respond = async (request) => {
      if (rowNumber(request) === 1) return { status: 400, body: { error: { message: "No." } } };
      if (rowNumber(request) === 0) await waitFor("the others", () => server.requests.length >= 4);
      return scores(request, 10, "Why.");
    };
    const cwd = folderWith(numberedRows(4));
    const { code } = await run(cwd, "--concurrency", "2", "--export", "new/out.jsonl");
    const rows = read(cwd, "new/out.jsonl")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.equal(code, 1);
    assert.deepEqual(
      rows.map(({ id, status, score, pass }) => [id, status, score, pass]),
      [
        ["r0", "scored", 1, true],
        ["r1", "error", null, null],
        ["r2", "scored", 1, true],
        ["r3", "scored", 1, true],
      ],
    );
    assert.deepEqual(rows[0].criteria, { tone: { score: 1, reason: "Why." } });
    assert.deepEqual(rows[0].judges, ["openai-compatible:m"]);
    assert.match(rows[1].error.message, /HTTP 400: No/);
    assert.deepEqual(readdirSync(join(cwd, "new")), ["out.jsonl"]);
  });

  it("writes CSV for Excel, in which nothing is a formula", async () => {
    bench.server.respond = (request) => scores(request, 10, "=HYPERLINK(1)");
    const outputs = ["=1+1", "+1+1", "-2+3", "@SUM(A1)", "\tx", "\rx", " \n=1", "＝1"];
    const rows = outputs.map((output, n) => ({ id: `=${n}`, input: 'A "b"', output }));
    const cwd = scratchFolder({ "rows.jsonl": `${jsonl(rows)}{"id":"none","input":"Q"}\n` });
    await run(cwd, "--criteria", "=evil", "--export", "out.csv");
    const [header, ...lines] = read(cwd, "out.csv").split("\r\n");
    assert.equal(
      header,
      '\ufeff"id","input","output","line","status","score","pass","winner",' +
        '"criteria.tone.score","criteria.tone.reason","criteria.=evil.score","criteria.=evil.reason",' +
        '"feedback","judges","warnings","notes","error",' +
        '"reason","shownScore","shownCriteria.tone","shownCriteria.=evil"',
    );
    outputs.forEach((output, n) => {
      const verdict = `"scored",1,"true",,1,"'=HYPERLINK(1)",1,"'=HYPERLINK(1)",`;
      const start = `"'=${n}","A ""b""","'${output}",${n + 1},${verdict}`;
      assert.equal(lines[n].slice(0, start.length), start);
    });
    assert.match(lines[8], /^"none","Q",,9,"error",,,,,,,,,"\[\]"/);
  });

  it("refuses a bad name, a folder and the dataset itself before any call", async () => {
    const cwd = folderWith(numberedRows(1), { "folder.csv/kept": "" });
    symlinkSync(cwd, join(cwd, "linked"), "junction");
    for (const [name, message] of [
      ["out.xlsx", /\.jsonl, \.json, \.csv, \.md, \.html or \.xml/],
      ["folder.csv", /is a folder/],
      ["rows.jsonl/out.csv", /Cannot write/],
      ["rows.jsonl", /this run's dataset/],
      ["linked/rows.jsonl", /this run's dataset/],
    ] as const) {
      const { code, stderr } = await run(cwd, "--export", name);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
    assert.equal(bench.server.requests.length, 0);
    assert.equal(read(cwd, "rows.jsonl"), jsonl(numberedRows(1)));
  });

  it("replaces an earlier export, even one named like the dataset", async () => {
    const cwd = folderWith(numberedRows(1), { "results/rows.jsonl": "old" });
    assert.equal((await run(cwd, "--export", "results/rows.jsonl")).code, 0);
    assert.equal(JSON.parse(read(cwd, "results/rows.jsonl")).status, "scored");
  });

  it("exports a stored run as --json printed it, with the rows' fields", async () => {
    const cwd = folderWith(numberedRows(2));
    const printed = JSON.parse((await run(cwd, "--json", "--store", "kept")).stdout);
    const exportTo = (...args) => judgelens(["export", printed.runId, ...args], { cwd });

    assert.equal((await exportTo("out.json", "--store", "kept")).code, 0);
    const shownScores = { shownScore: 8, shownCriteria: { tone: 8 } };
    const rows = numberedRows(2).map((row, n) => ({ ...row, ...printed.rows[n], ...shownScores }));
    assert.deepEqual(JSON.parse(read(cwd, "out.json")), { ...printed, rows });

    assert.match((await exportTo("rows.jsonl", "--store", "kept")).stderr, /this run's dataset/);
    const elsewhere = await exportTo("out.json");
    assert.equal(elsewhere.code, 2);
    assert.match(elsewhere.stderr, /There is no run .* --store/);
    assert.equal(bench.server.requests.length, 2);
  });

  it("accounts for every row of a run that stopped", async () => {
    const cwd = folderWith(numberedRows(200));
    const flags = ["--budget", "calls=1", "--concurrency", "1", "--export", "out.jsonl"];
    const { code, stderr } = await run(cwd, ...flags);
    const written = read(cwd, "out.jsonl").trimEnd().split("\n").length;
    assert.equal(code, 1);
    assert.equal(written + Number(/lacks (\d+) rows/.exec(stderr)?.[1] ?? 0), 200);
  });
});
