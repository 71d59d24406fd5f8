import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Calibration, prepare } from "../../../src/app";
import { Bench, blocksOf, tickets, truthOf } from "./bench";

const TICKETS = tickets(16);

function benchWith(suite: string): Bench {
  const bench = new Bench(
    TICKETS.map((_, order) => ({ order })),
    {
      "orders.judge.yaml": `target: openai-compatible:target\n${suite}`,
      "plain.md": "Where is order {{order}}?",
      "signed.md": "Sign your reply. Where is order {{order}}?",
    },
  );
  bench.target = ({ messages }) => {
    const { content } = messages.at(-1)!;
    return TICKETS[Number(/\d+/.exec(content))].output + (content.includes("Sign") ? " Ann" : "");
  };
  return bench;
}

describe("teaching from a target's outputs", () => {
  it("knows the rows that taught it after an edit of a prompt that the judge is shown", async () => {
    const bench = benchWith("prompt: plain.md\nshowPrompt: true\n");
    await bench.labelRandom(12);
    const { proposal } = await bench.accept();
    const order = proposal!.examples[0].row.line - 1;

    writeFileSync(join(bench.folder, "plain.md"), "Tell me about order {{order}}?");
    bench.asked.judge.length = 0;
    const { view } = await bench.run();
    assert.equal(view.rows().filter(({ taught }) => taught).length, 12);
    const without = bench.asked.judge
      .map(blocksOf)
      .filter((blocks) => !blocks.has("EXAMPLE 1 INPUT"))
      .map((blocks) => blocks.get("INPUT"));
    assert.deepEqual(without, [`user: Tell me about order ${order}?`]);
  });

  it("teaches, and compares judges, on the variant that was labelled", async () => {
    const bench = benchWith("prompt: [plain.md, signed.md]\n");
    const request = await bench.request();
    const [, { view }] = await (await prepare({ ...request, kind: "evaluate" })).start();
    const calibration = new Calibration(view, bench.path, request.suite);
    for (const { id, line } of view.rows()) await calibration.label(id, truthOf(TICKETS[line - 1]));

    const { plan } = await bench.prepare();
    assert.deepEqual([plan.run.subject?.variant, plan.labels], ["signed.md", 16]);
    const judges = await prepare({ ...request, kind: "judges" });
    assert.equal(judges.plan.rows.length, 16);

    await bench.accept();
    const { notices } = await bench.teach();
    assert.deepEqual(notices, ["Not counted: 16 labels that taught the judge."]);
  });
});
