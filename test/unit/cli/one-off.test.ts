import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";
import { pairScores, scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

interface Setup {
  files?: Record<string, string>;
  cwd?: string;
  pipe?: string | Buffer;
}

describe("the one-off commands", () => {
  const bench = useJudge();

  function command(args: string[], { files, cwd = scratchFolder(files), pipe = "" }: Setup = {}) {
    const judge = ["--judge", "openai-compatible:m", "--base-url", bench.server.baseUrl];
    const running = judgelens([...args, ...judge], { cwd });
    // A command that needs no pipe may have ended before it is written to.
    running.child.stdin.on("error", () => undefined).end(pipe);
    return running;
  }

  /** Scores the two answers of a request by the numbers in them. */
  function byWorth() {
    bench.server.respond = (request) => {
      const [a, b] = [...request.text.matchAll(/worth-(\d)/g)].map((match) => Number(match[1]));
      return pairScores(request, a, b);
    };
  }

  it("grade a piped answer as run does, and share its cache", async () => {
    bench.server.respond = (request) => scores(request, 4);
    const cwd = scratchFolder({ "rows.jsonl": jsonl([{ input: "Hi?", output: "@rows.jsonl" }]) });
    const args = ["grade", "--input", "Hi?", "--json"];
    const graded = await command(args, { cwd, pipe: "@rows.jsonl\r\n" });
    const ran = await command(["run", "rows.jsonl", "--json"], { cwd });
    const [one, other] = [graded, ran].map(({ stdout }) => JSON.parse(stdout));
    // 4 on 1 to 10 is 1/3, which fails. A low score is no fault.
    assert.deepEqual([graded.code, one.rows[0].score.toFixed(3)], [0, "0.333"]);
    assert.deepEqual(one.rows, other.rows);
    assert.deepEqual(Object.keys(one), Object.keys(other));
    assert.equal(bench.server.requests.length, 1);
  });

  it("print what an answer lacks, in words that cannot steer the terminal", async () => {
    bench.server.respond = (request) =>
      JSON.stringify({
        ...JSON.parse(scores(request, 5, "Half\x1b[2J\n::error::x")),
        missing: ["The receipt"],
        unsupported: [],
      });
    const references = ["--reference", "30 days", "--reference-file", "right.txt"];
    const { stdout } = await command(["grade", "--output", "30 days", ...references], {
      files: { "right.txt": "With the receipt" },
    });
    assert.match(stdout, /^✗ Fail {2}5\.0 \/ 10\n/);
    assert.match(stdout, /Missing information\n- The receipt\n/);
    assert.match(stdout, /Exact match 1\.00/);
    assert.match(bench.server.requests[0].text, /With the receipt/);
    assert.ok(!stdout.includes("\x1b") && !stdout.includes("\n::"));
  });

  it("take a suite's checks, but not its field names", async () => {
    const files = { "s.judge.yaml": "fields: { output: reply }\nchecks: [{ contains: refund }]\n" };
    const args = ["grade", "--output", "No.", "--suite", "s.judge.yaml"];
    const { code, stdout } = await command(args, { files });
    assert.deepEqual([code, bench.server.requests.length], [0, 0]);
    assert.match(stdout, /Checks\n✗ contains "refund"/);
  });

  it("read a statement from each line of a rubric, however the lines end", async () => {
    const cwd = scratchFolder({ "rubric.txt": "Greets\rThanks\r\nSigns\n" });
    const args = ["grade", "--output", "Hi", "--rubric-file", "rubric.txt", "--judge", "offline"];
    const { stdout } = await judgelens([...args, "--json"], { cwd });
    const { statements } = JSON.parse(stdout).rows[0].findings;
    assert.deepEqual(
      statements.map(({ text }) => text),
      ["Greets", "Thanks", "Signs"],
    );
  });

  it("compare two answers in both orders, with a file in the place that is left", async () => {
    byWorth();
    const { stdout } = await command(["pair", "new.md", "--output-a", "worth-3"], {
      files: { "new.md": "worth-8" },
    });
    assert.match(stdout, /^B wins\n[^]*helpfulness {2}A 3\.0 · B 8\.0\n[^]*2 calls/);
  });

  it("rank answers under the names of their files", async () => {
    byWorth();
    const { stdout } = await command(["rank", "low.md", "top.md", "--output", "worth-5"], {
      files: { "low.md": "worth-2", "top.md": "worth-9" },
    });
    assert.match(stdout, /^top ranks first\n/);
    assert.match(
      stdout,
      /1\. top +2 won.*\n2\. output 1 +1 won.*\n3\. low +0 won · 0 tied · 2 lost/,
    );
    assert.match(stdout, /top \(B\) beats low \(A\)/);
  });

  it("mark the claims that no context supports", async () => {
    bench.server.respond = (request) =>
      JSON.stringify({
        ...JSON.parse(scores(request, 10)),
        claims: [
          { text: "Opens at 9", quote: "9", reason: "Said.", contexts: [2], supported: true },
          { text: "Free tea", quote: "tea", reason: "Nowhere.", contexts: [], supported: false },
        ],
        contexts: [1, 2].map((id) => ({ id, reason: "Read.", relevant: id === 2 })),
      });
    const contexts = ["--context", "We sell hats.", "--context", "We open at 9."];
    const { stdout } = await command(["rag", "--input", "When?", ...contexts], {
      pipe: "At 9, with free tea.",
    });
    // One claim of two, and the only relevant context second: each is 1/2.
    assert.match(stdout, /faithfulness +0\.50 \/ 1\n[^]*context precision +0\.50 \/ 1\n/);
    assert.match(stdout, /✓ Opens at 9 \[context 2\]\n✗ Free tea\n {2}Nowhere\./);
  });

  it("warn once of an agent's failed call", async () => {
    const { stdout } = await command(
      ["agent", "--input", "Refund it.", "--output", "I could not."],
      {
        pipe: '[{"tool": "refund", "error": "timed out"}]',
      },
    );
    assert.deepEqual(stdout.match(/.*timed out.*/g), ['⚠ Step 1: "refund" failed (timed out).']);
  });

  it("exit 1, with no score, when the judge gives no valid reply", async () => {
    bench.server.respond = () => "Looks fine to me.";
    const { code, stdout } = await command(["grade", "--output", "Hello"]);
    assert.equal(code, 1);
    assert.match(stdout, /^! No verdict/);
  });

  const mistakes: [args: string[], message: RegExp, pipe?: string | Buffer][] = [
    [["grade"], /no answer to judge/, "\n"],
    [["grade", "-"], /not text in UTF-8/, Buffer.from([0x63, 0x61, 0x66, 0xe9])],
    [["grade", "gone.md"], /There is no file gone\.md/],
    [["pair", "-", "-"], /one text only/, "A"],
    [["pair", "--output-a", "A"], /Give 2 answers, not 1/],
    [["rank", "--output", "A", "--output", "B", "--names", "x,x"], /Two answers are called "x"/],
    [["rag", "--input", "Q", "--output", "A"], /--context/],
    [["agent"], /neither JSON nor JSONL \(see line 2\)/, '{"tool":"a"}\n{"tool":'],
  ];
  for (const [args, message, pipe] of mistakes) {
    it(`exit 2 before any call: ${message.source}`, async () => {
      const { code, stdout, stderr } = await command(args, { pipe });
      assert.match(stderr, message);
      assert.deepEqual([code, stdout, bench.server.requests.length], [2, "", 0]);
    });
  }
});
