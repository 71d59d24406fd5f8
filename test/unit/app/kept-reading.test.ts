import assert from "node:assert/strict";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { textSource } from "../../../src/app/datasets/sources";
import { planRun } from "../../../src/app/plan/plan";
import { suiteHints } from "../../../src/core/suite/hints";
import { jsonl } from "../../harness/scratch";
import { numberedRows } from "../support/judging";

describe("a kept reading", () => {
  const rows = numberedRows(4).map((row) => ({ ...row, draft: "A draft.", reference: "Yes." }));
  const source = textSource("rows.jsonl", `${jsonl(rows)}{broken\n`);
  const suite = { judge: "offline" };
  const select = ({ id }) => id === "r2";
  const inspect = () => inspectDataset(source, suiteHints({ suite }), { keep: true });

  async function planned(request) {
    const { source, labels, ...plan } = await planRun({ select, ...request });
    return plan;
  }

  it("finds what a streamed reading finds", async () => {
    const { kept, ...found } = await inspect();
    assert.deepEqual(found, await inspectDataset(source, suiteHints({ suite })));
    assert.equal(found.problems.length, 1);
  });

  it("gives the same plan without opening the text", async () => {
    const { kept } = await inspect();
    const open = () => assert.fail("It was read again.");
    assert.deepEqual(
      await planned({ source: { ...source, open, kept }, suite }),
      await planned({ source, suite }),
    );
  });

  it("is left aside when the fields or the mode have changed", async () => {
    const { kept } = await inspect();
    const plan = (keys) => planned({ source: { ...source, kept }, suite: { ...suite, ...keys } });
    assert.equal((await plan({ fields: { output: "draft" } })).held[0].content.output, "A draft.");
    assert.equal((await plan({ mode: "pointwise" })).settings.mode, "pointwise");
  });
});
