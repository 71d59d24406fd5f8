import assert from "node:assert/strict";
import { lineDiff } from "../../../src/cli/output/text-diff";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

describe("judgelens compare", () => {
  const bench = useJudge();
  const compare = (...args: string[]) =>
    judgelens(["compare", ...args, "--store", bench.workspace.store]);

  /** Ten of twelve rows fall from 9 to 3, and a thirteenth is deleted. */
  async function twoRuns() {
    bench.server.respond = (request) =>
      request.text.includes("No idea") ? scores(request, 3, "Curt.") : scores(request, 9, "Kind.");
    const rows = numberedRows(13).map((row) => ({ ...row, tags: ["refund"] }));
    const edited = rows
      .slice(0, 12)
      .map((row, n) => (n < 10 ? { ...row, output: `No idea\x1b ${n}.` } : row));
    const base = await bench.judge(rows, { criteria: ["tone"] });
    const next = await bench.judge(edited, { criteria: ["tone"] });
    return [base.view.header.runId, next.view.header.runId];
  }

  async function runPrompt(cwd: string, prompt: string) {
    writeFileSync(join(cwd, "reply.md"), prompt);
    const models = ["--judge", "openai-compatible:judge", "--target", "openai-compatible:target"];
    const places = ["--base-url", bench.server.baseUrl, "--store", bench.workspace.store];
    const args = ["run", "rows.jsonl", "--prompt", "reply.md", ...models, ...places, "--json"];
    return JSON.parse((await judgelens(args, { cwd })).stdout).runId;
  }

  it("prints one JSON document", async () => {
    const { code, stdout } = await compare(...(await twoRuns()), "--json");
    const { format, verdict, delta, interval, paired } = JSON.parse(stdout);
    assert.deepEqual([code, format, verdict, paired], [0, 1, "worse", 12]);
    assertNear(delta, (-6 / 9) * (10 / 12));
    assert.ok(interval[0] < delta && delta < interval[1] && interval[1] < 0);
  });

  it("shows the verdict, and the moved rows with their diffs", async () => {
    const { stdout } = await compare(...(await twoRuns()));
    assert.match(
      stdout,
      /▼ Worse −5\.0 \(−\d\.\d to −\d\.\d\) +9\.0 → 4\.0\n12 rows paired · 0 up · 10 down/,
    );
    assert.match(stdout, /Pass rate +100% → 17% +−83 pts.*\ntone +9\.0 → 4\.0/);
    assert.match(stdout, /By tag\nrefund +9\.0 → 4\.0/);
    assert.match(stdout, /▼ −6\.0 +9\.0 → 3\.0, now fails +line 1 +Question 0\?/);
    assert.match(stdout, /\[-Answer.*-\]\{\+No idea.*\+\}0\.\n.*tone: Kind\.\n.*tone: Curt\./);
    assert.match(stdout, /1 row deleted from the dataset +line 13/);
    assert.ok(!stdout.includes("\x1b"));
  });

  it("shows the prompt's diff", async () => {
    bench.server.respond = (request) =>
      request.body.model === "target" ? "Hello." : scores(request, 9);
    const cwd = scratchFolder({ "rows.jsonl": jsonl([{ input: "Hi" }]) });
    const base = await runPrompt(cwd, "Be kind.\n{{input}}");
    const next = await runPrompt(cwd, "Be curt.\n{{input}}");
    const { stdout } = await compare(base, next);
    assert.match(stdout, /Prompt reply\.md\n@@ line 1\n│-Be kind\.\n│\+Be curt\./);
  });

  it("shows a prompt's diff of up to 400 lines, and says when there are more", () => {
    const lines = (count: number) => "Be kind.\n".repeat(count);
    assert.equal(lineDiff("", lines(400)).length, 1 + 400);
    assert.match(lineDiff("", lines(401)).join("\n"), /^.*More than 400 lines were added.*$/);
  });

  it("exits 2 on an unknown run, and says where to find the id", async () => {
    const { code, stdout, stderr } = await compare("nope", "../other");
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /There is no run nope in .*Use the id that ends a run's summary/);
  });
});
