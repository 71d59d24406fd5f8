import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { jsonl, scratchFolder } from "../harness/scratch";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { pressInToast, question, showList, showTab } from "../browser/workbench-parts";

const EDITED_SUITE = "judgelens-examples/instructions.judge.yaml";
const EDITS = "rubric:\n  - Mentions tea\n";
const LONG_TEXT = "It is so. ".repeat(4000);

/** An extension that shares our process, and so can note what its threads send back. */
const THREAD_WATCHER = {
  "package.json": JSON.stringify({
    name: "threads",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.100.0" },
    main: "main.cjs",
    activationEvents: ["*"],
  }),
  "main.cjs": `process.on("worker", (one) => one.on("message", (done) =>
    require("node:fs").appendFileSync(process.env.THREADS_LOG, JSON.stringify(done))));`,
};

// Packaged, as the examples and the bundle for heavy rows must be in the .vsix.
describe("each mode, on its example", () => {
  let folder: string;
  let threadsLog: string;
  let workbench: Workbench;

  before(async () => {
    folder = scratchFolder({
      [EDITED_SUITE]: EDITS,
      "long.jsonl": jsonl([{ input: "Why?", output: LONG_TEXT, reference: LONG_TEXT }]),
      "pets.csv": "text,label,predicted\nPurrs,cat,cat\nHisses,cat,dog\nBarks,dog,dog\n",
      "pets.judge.yaml": "classify: { column: label }\n",
    });
    threadsLog = join(scratchFolder({ log: "" }), "log");
    workbench = await openWorkbench({
      extension: "packaged",
      viewport: { width: 1700, height: 1100 },
      folder,
      settings: { "judgelens.judge": "offline" },
      otherExtension: scratchFolder(THREAD_WATCHER),
      env: { THREADS_LOG: threadsLog },
    });
  });

  afterEach(async function () {
    await workbench.screenshot(`modes-${this.currentTest.title.split(":")[0]}`);
  });

  after(() => workbench?.close());

  /** Opens an example, and accepts the offer to evaluate it. */
  async function evaluate(name: string, offer = `${name}.jsonl and its suite`): Promise<void> {
    const { page, panel } = workbench;
    await workbench.runCommand("Open an Example");
    await question(workbench, "Open an Example").waitFor();
    await page.getByPlaceholder(/model-labelled/).waitFor();
    await workbench.pick(name);
    await page.locator(`.monaco-editor[data-uri$="/judgelens-examples/${name}.jsonl"]`).waitFor();
    await pressInToast(workbench, offer, "Evaluate");
    await panel.getByText(`${name}.jsonl`).first().waitFor();
    await panel
      .getByText(/(\d+) of \1 scored/)
      .first()
      .waitFor();
  }

  /** Selects the row whose input has these words, and gives its detail. */
  async function openRow(words: string): Promise<Locator> {
    const { panel } = workbench;
    await showList(workbench);
    await panel.getByRole("searchbox", { name: "Search rows" }).fill(words);
    const rows = panel.getByRole("listbox", { name: "Rows" }).getByRole("option");
    await rows.nth(1).waitFor({ state: "detached" });
    await rows.filter({ hasText: words }).click();
    const detail = panel.getByRole("article", { name: "Row detail" }).filter({ hasText: words });
    await detail.waitFor();
    return detail;
  }

  const section = (detail: Locator, name: string) =>
    detail.getByRole("group", { name, exact: true });

  it("reference: marks the words that differ from the reference", async () => {
    await evaluate("questions");
    const detail = await openRow("bits are in an IPv6");
    assert.deepEqual(await detail.locator("del, ins").allInnerTexts(), ["128", "64"]);
    // The offline judge lists no missing information, and an empty section does not show.
    const headings = await detail.getByRole("heading", { level: 3 }).allTextContents();
    assert.deepEqual(headings.slice(0, 4), ["Reasons", "Input", "Reference", "Output"]);
    assert.equal(await section(detail, "Missing information").count(), 0);
  });

  it("rubric: lists a row's statements, with those of the suite that the user edited", async () => {
    await evaluate("instructions", "Your changes to instructions.judge.yaml were kept");
    assert.equal(readFileSync(join(folder, EDITED_SUITE), "utf8"), EDITS);
    const statements = section(await openRow("how to make tea"), "Statements");
    const bold = await statements.locator("strong").allInnerTexts();
    assert.deepEqual(bold.filter((text) => !/^(Met|Not met)$/.test(text)).sort(), [
      "Mentions tea",
      "The steps are numbered.",
      "There are exactly four steps.",
    ]);
    const fourSteps = statements.getByRole("listitem").filter({ hasText: "exactly four steps" });
    assert.match(await fourSteps.innerText(), /Not met/);
  });

  it("ranking: has a leaderboard, and each row's standings", async () => {
    await evaluate("ranking");
    const namesIn = async (table: Locator) =>
      (await table.getByRole("rowheader").allInnerTexts()).map((name) => name.replace(/\s+/, " "));
    // The offline judge counts an answer's words from the question, and terse has the fewest.
    const leaderboard = workbench.panel.getByRole("table", { name: "Leaderboard" });
    await showTab(workbench, "Breakdown");
    await leaderboard.waitFor();
    assert.deepEqual(await namesIn(leaderboard), ["guided candidate", "chatty", "terse"]);
    const standings = section(await openRow("80 MB video"), "Standings");
    assert.deepEqual(await namesIn(standings), ["chatty", "guided candidate", "terse"]);
  });

  it("rag: marks the claims that the contexts do not support", async () => {
    await evaluate("rag");
    const detail = await openRow("Team plan cost?");
    const marked = await detail.locator("mark.unsupported").allInnerTexts();
    assert.deepEqual(
      marked.map((claim) => claim.replace(/\.$/, "")),
      ["Charities receive half off", "Everyone starts with a sixty-day trial"],
    );
    assert.match(await section(detail, "Claims").innerText(), /1 of 3 supported/);
  });

  it("agent: shows a fault at its step, and the expected call that is missing", async () => {
    await evaluate("agents");
    const detail = await openRow("Where is order 1005?");
    const step = section(detail, "Steps").getByRole("listitem", { name: "Step 2" });
    assert.match(await step.innerText(), /"call_courier" is not among the tools/);
    const calls = await section(detail, "Expected calls").innerText();
    assert.match(calls, /No match[^]*Matched[^]*find_order[^]*Missing\s+track_parcel/i);
  });

  it("classifier: lists the rows of a cell of the confusion matrix", async () => {
    const { panel } = workbench;
    await workbench.rightClickFile("pets.csv", "Evaluate with JudgeLens");
    await panel.getByText("3 of 3 scored").first().waitFor();
    await showTab(workbench, "Breakdown");
    await panel.getByRole("button", { name: "1 row: expected cat, got dog" }).click();
    await panel.getByText("1 of 3 rows, expected cat, got dog").waitFor();
    await panel.getByRole("option").filter({ hasText: "Hisses" }).waitFor();
    await panel.getByRole("button", { name: "Show all rows" }).click();
  });

  it("heavy row: is measured on another thread", async () => {
    await workbench.rightClickFile("long.jsonl", "Evaluate with JudgeLens");
    await workbench.panel.getByText("1 of 1 scored").first().waitFor();
    assert.match(readFileSync(threadsLog, "utf8"), /"rougeL":1\b/);
  });
});
