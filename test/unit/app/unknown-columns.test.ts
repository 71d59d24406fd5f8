import assert from "node:assert/strict";
import { join } from "node:path";
import { unusedColumns } from "../../../src/app/datasets/columns";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { textSource } from "../../../src/app/datasets/sources";
import { planRuns } from "../../../src/app/plan/plan";
import { allBut } from "../../../src/core/datasets/joined-columns";
import { parseSuite } from "../../../src/core/suite/parse-suite";
import { suiteTemplate } from "../../../src/core/suite/template";
import { scratchFolder } from "../../harness/scratch";

const TICKETS =
  "Ticket No,Customer Message,Bot Reply\n1,Where is it?,On its way.\n2,Hi,On its way.\n";
const PIXEL = "data:image/png;base64,iVBORw0KGgo=";
// Planning calls nothing.
const target = "openai-compatible:unused";

describe("columns with unknown names", () => {
  let folder: string;
  before(() => (folder = scratchFolder({ "see.prompt": "{{question}} {{media url=photo}}" })));
  const sourceOf = (text: string) => textSource("t.csv", text, join(folder, "t.csv"));
  const plan = async (text: string, suite?) =>
    (
      await planRuns({ source: sourceOf(text), suite }, { suitePath: join(folder, "t.judge.yaml") })
    )[0];
  const suiteIn = (message: string) => parseSuite(/fields: \{.*?\}/.exec(message)[0]).suite;

  it("are listed in one error, with a suite's line that works", async () => {
    const { message, unknown } = await plan(TICKETS).catch((error) => error);
    assert.deepEqual(unknown, ["input", "output"]);
    assert.match(message, /"Ticket No", "Customer Message", "Bot Reply".* t\.judge\.yaml/);
    assert.deepEqual((await inspectDataset(sourceOf(TICKETS))).notices, [message]);
    const { held } = await plan(TICKETS, suiteIn(message));
    assert.deepEqual(held[0].content, { input: "Where is it?", output: "On its way." });
  });

  it("are asked about only where one could hold what is missing", async () => {
    const unknownIn = async (text) => (await inspectDataset(sourceOf(text))).unknown;
    assert.deepEqual(await unknownIn("question,Bot Reply\nQ,A\n"), ["output"]);
    assert.deepEqual(await unknownIn("Asked,answer\nQ,A\n"), ["input"]);
    for (const text of ["question,expected\nQ,A\n", "topic\ncats\n", "answer\nA\n"]) {
      assert.deepEqual(await unknownIn(text), []);
    }
  });

  it("are together the question, if no single one is", async () => {
    const output = "Bot Reply";
    const { unknown } = await plan(TICKETS, { fields: { output } }).catch((error) => error);
    assert.deepEqual(unknown, ["input"]);
    const input = allBut(["Ticket No", "Customer Message", output], output);
    const { held } = await plan(TICKETS, { fields: { input, output } });
    assert.equal(held[0].content.input, "Ticket No: 1\nCustomer Message: Where is it?");
    assert.equal(allBut(["a", "a.x", "b", "b.said", "b.asked"], "b.said"), "a + b.asked");
    const odd = await plan("x + y,z,answer\n1,2,3\n", { fields: { input: "x + y + z" } });
    assert.equal(odd.held[0].content.input, "x + y: 1\nz: 2");
  });

  it("show their first distinct values", async () => {
    assert.deepEqual(await unusedColumns(sourceOf(TICKETS)), [
      { path: "Ticket No", samples: ["1", "2"] },
      { path: "Customer Message", samples: ["Where is it?", "Hi"] },
      { path: "Bot Reply", samples: ["On its way."] },
    ]);
  });

  it("are listed in a new suite, as comments whatever they hold", async () => {
    const found = await inspectDataset(sourceOf('id,Asked,"Said\njudge: none"\n1,Q,A\n'));
    const text = suiteTemplate({ dataset: "t.csv", ...found });
    assert.match(text, /"id" is the id\n.*"Asked" has no standard meaning\n.*"Said/);
    assert.deepEqual(Object.keys(parseSuite(text).suite), [
      "version",
      "dataset",
      "mode",
      "criteria",
      "promptVersion",
    ]);
  });

  it("beside a target, offer the dataset's answers as the reference", async () => {
    const text = "question,Answer\nQ,A\n";
    const { goldColumn, notices } = await plan(text, { target });
    assert.equal(goldColumn, "Answer");
    const fixed = await plan(text, { target, ...suiteIn(notices.join()) });
    assert.deepEqual(
      [fixed.settings.mode, fixed.goldColumn, fixed.notices],
      ["reference", undefined, []],
    );
  });

  it("draw a notice if they hold images that the judge does not see", async () => {
    const text = `question,photo,answer\nWhat is it?,"${PIXEL}",A cat\n`;
    assert.match((await plan(text)).notices.join(), /does not see the images in "photo"/);
    const placed = await plan(text, { target, prompt: "see.prompt" });
    assert.doesNotMatch(placed.notices.join(), /images/);
  });
});
