import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { alignmentFiles } from "../../../src/app";
import { copiedRun } from "../../../src/core/copied-words";
import { CallError } from "../../../src/core/models/call-error";
import { alignmentView } from "../../../src/core/view-models/alignment";
import { jsonl } from "../../harness/scratch";
import { Bench, blocksOf, judging, labelled, lesson, RULE, tickets, writing } from "./bench";

const GUIDELINES = "orders.guidelines.yaml";
const promises = (rows: { output: string }[]) =>
  rows.filter(({ output }) => /guarantee/.test(output));

describe("teaching the judge", () => {
  it("fixes a kind of mistake, proves it cross-fitted, and writes nothing", async () => {
    const rows = labelled(tickets(30));
    const bench = new Bench(rows);
    const task = await bench.prepare();
    assert.equal((await task.estimate())?.calls, 30 + 6 + 30);
    assert.deepEqual(bench.asked, { judge: [], writer: [], target: [] });

    const report = await task.start();
    const { change, guidelines, examples } = report.proposal!;
    assert.equal(report.method, "cross-fitted");
    assert.deepEqual(
      [change.verdict, change.before, change.after],
      ["better", 30 - promises(rows).length, 30],
    );
    assert.equal(guidelines[0].text, RULE);
    for (const { line } of [...guidelines[0].rows, examples[0].row])
      assert.match(rows[line - 1].output, /guarantee/);
    assert.equal(report.spending.calls, bench.asked.judge.length + bench.asked.writer.length);
    assert.equal(alignmentView(report).headline, "▲ Better");
    assert.deepEqual(readdirSync(bench.folder).sort(), [".judgelens", "orders.jsonl"]);
    assert.equal((await (await bench.prepare()).estimate())?.calls, 0);
  });

  for (const [method, count] of [
    ["cross-fitted", 15],
    ["held-out", 60],
  ] as const) {
    it(`tests no row with what was written from a label of its input (${method})`, async () => {
      const rows = tickets(count).flatMap((row) => [row, { ...row, output: "Not our problem!" }]);
      const bench = new Bench(labelled(rows));
      // Each guideline names its request, so the judge's requests tell what its writer saw.
      bench.writer = () =>
        lesson(`Draft ${bench.asked.writer.length - 1} is to be followed.`, [1], [1]);
      const report = await bench.teach();
      assert.equal(report.method, method);
      const tested = bench.asked.judge.filter(({ messages }) => /Draft/.test(messages[0].content));
      assert.equal(tested.length, report.proposal!.change.rows);
      assert.equal(tested.length, method === "held-out" ? count : 2 * count);
      for (const request of tested) {
        const draft = Number(/Draft (\d+)/.exec(request.messages[0].content)![1]);
        const seen = [...blocksOf(bench.asked.writer[draft]).values()];
        assert.ok(!seen.includes(blocksOf(request).get("INPUT")!));
      }
    });
  }

  it("teaches a pairwise judge and a rubric's", async () => {
    const good = tickets(1, 0, -1)[0].output;
    const pairs = tickets(24).map(({ input, output }) => ({
      input,
      output_a: output,
      output_b: good,
      label: output === good ? "tie" : "b",
    }));
    const rubric = { "orders.judge.yaml": "rubric: [{ id: kept, text: It helps }]" };
    for (const bench of [new Bench(pairs), new Bench(labelled(tickets(24)), rubric)]) {
      assert.equal((await bench.accept()).proposal?.change.verdict, "better");
      const { agreement } = await (await bench.run()).calibration.report();
      assert.deepEqual([agreement.crossFitted, agreement.accuracy.value], [24, 1]);
    }
  });

  it("says how many more labels it needs, or that none disagrees, before any call", async () => {
    const few = new Bench([...labelled(tickets(6)), ...tickets(10, 1)]);
    assert.deepEqual((await few.teach()).shortfall, {
      reason: "too-few-labels",
      labels: 6,
      needed: 4,
    });
    assert.deepEqual(few.asked, { judge: [], writer: [], target: [] });

    const agreeing = new Bench(labelled(tickets(12, 0, 0)));
    await agreeing.run();
    assert.equal((await agreeing.prepare()).plan.shortfall?.reason, "no-disagreement");
    await agreeing.teach();
    assert.deepEqual([agreeing.asked.judge.length, agreeing.asked.writer.length], [12, 0]);
  });

  it("refuses a guideline that copies a row, or that comes from none", async () => {
    const bench = new Bench(labelled(tickets(12)));
    const guidelines = [
      { text: 'Fail "I GUARANTEE that it will be with you, by Friday".', cases: [1] },
      { text: RULE, cases: [99] },
    ];
    bench.writer = () => JSON.stringify({ guidelines, examples: [1] });
    const { proposal, notices } = await bench.teach();
    assert.equal(proposal, null);
    assert.match(notices.join(), /copies words from a row.*comes from no row/);

    const row = "Our shop takes returns for thirty days after delivery.";
    assert.equal(copiedRun(`Note that ${row}`, [row], [row]), undefined);
    assert.equal(copiedRun("Mention that the shop takes returns.", [row]), undefined);
    const chinese = "我们保证您的订单会在星期五之前送到您的家里";
    assert.ok(copiedRun(`不要说${chinese}`, [chinese]));
    assert.equal(copiedRun("不要保证您的订单会在某天送到", [chinese]), undefined);
  });

  it("never reads better thanks to rows that fail, and keeps to a budget", async () => {
    const bench = new Bench(labelled(tickets(30)));
    bench.judge = (request) => {
      const isTaught = request.messages[0].content.includes(RULE);
      return isTaught && blocksOf(request).get("ANSWER")?.startsWith("We")
        ? "?"
        : judging()(request);
    };
    const failing = await bench.teach();
    const { change } = failing.proposal!;
    assert.match(alignmentView(failing).advice, /^Teach again to retry/);
    assert.ok(change.fixed >= 6 && change.broken === 0 && change.missing > 6);
    assert.equal(change.verdict, "inconclusive");

    const poor = new Bench(labelled(tickets(30)));
    const report = await poor.teach({ budget: { calls: 45 } });
    assert.deepEqual(
      [report.state, report.error?.code, report.proposal],
      ["stopped", "budget", null],
    );
    assert.equal(poor.asked.judge.length + poor.asked.writer.length, 45);
    assert.equal((await poor.teach()).spending.calls, 66 - 45);
  });

  it("says what teaching one member of a jury does to its weights", async () => {
    const jury = "jury: [openai-compatible:judge, openai-compatible:other]\n";
    const { notices } = await new Bench(labelled(tickets(12)), {
      "orders.judge.yaml": jury,
    }).teach();
    assert.match(notices.join(), /no longer set the jury's weights/);
  });

  it("stops when it is cancelled, and when the writer fails", async () => {
    const bench = new Bench(labelled(tickets(12)));
    const stop = new AbortController();
    bench.writer = (request) => (stop.abort(), writing(request));
    const report = await (await bench.prepare()).start({ signal: stop.signal });
    assert.deepEqual(
      [report.state, report.proposal, bench.asked.judge.length],
      ["cancelled", null, 12],
    );

    const failing = new Bench(labelled(tickets(12)));
    failing.writer = () => {
      throw new CallError("auth", "stop-run", "The key was refused.");
    };
    assert.match(alignmentView(await failing.teach()).headline, /The writer failed. The key/);
  });

  it("stays small on a thousand labels and on huge rows", async () => {
    const rows = labelled(tickets(1000)).map((row, index) =>
      index % 10 === 0 ? { ...row, output: row.output + " More words.".repeat(2000) } : row,
    );
    const bench = new Bench(rows);
    const { proposal } = await bench.teach();
    assert.deepEqual([proposal?.taughtOn.rows.length, proposal?.change.rows], [150, 400]);
    assert.equal(bench.asked.writer.length, 1);
    assert.ok(JSON.stringify(bench.asked.writer[0].messages).length < 20_000);
  });

  it("builds on a file that was edited by hand, and tests only with new labels", async () => {
    const first = labelled(tickets(20));
    const bench = new Bench(first, { "orders.judge.yaml": "# Ours\ncriteria: [ helpfulness ]\n" });
    await bench.accept();
    const read = (name: string) => readFileSync(join(bench.folder, name), "utf8");
    assert.equal(
      read("orders.judge.yaml"),
      `# Ours\ncriteria: [ helpfulness ]\nguidelines: ${GUIDELINES}\n`,
    );
    const edited = read(GUIDELINES).replace(RULE, "Be strict about dates. # from the handbook");
    writeFileSync(join(bench.folder, GUIDELINES), edited.replaceAll("\n", "\r\n"));
    assert.equal((await bench.prepare()).plan.shortfall?.needed, 10);

    writeFileSync(bench.path, jsonl([...labelled(tickets(12, 1)), ...first.toReversed()]));
    const task = await bench.prepare();
    const { proposal } = await bench.accept();
    assert.equal(proposal?.change.rows, 12);
    assert.equal(
      blocksOf(bench.asked.writer.at(-1)!).get("PRESENT GUIDELINES"),
      "Be strict about dates.",
    );
    const text = read(GUIDELINES);
    assert.match(text, /Be strict about dates. # from the handbook\r\n/);
    assert.deepEqual(
      parse(text).guidelines.map(({ text }: { text: string }) => text),
      ["Be strict about dates.", RULE],
    );
    const { agreement } = await (await bench.run()).calibration.report();
    assert.deepEqual([agreement.crossFitted, agreement.withheld], [12, 20]);
    assert.equal((await alignmentFiles(task.plan, proposal))[0].after, text);
  });
});
