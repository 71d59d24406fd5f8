import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelServer, type Respond, scores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { EVALUATE, lens, lensLink } from "../browser/workbench-parts";

const QUESTIONS = Array.from({ length: 12 }, (_, n) => ({ input: `Where is order ${n}?` }));
const PROMPT = "Answer the customer.\n{{input}}\n";

const respond: Respond = (request) => {
  if (request.body.model !== "writer") return scores(request, /Lost/.test(request.text) ? 2 : 9);
  return request.text.includes("curt") ? "Lost." : "It arrives on Friday.";
};

// One window serves these tests in turn. Both folders have a support.jsonl with the same questions.
describe("A workspace of two folders", () => {
  let root: string;
  let server: ModelServer;
  let workbench: Workbench;

  const title = (text: string) => workbench.panel.locator(".title", { hasText: text });
  const statusBar = (text: string) => workbench.page.locator(".statusbar-item", { hasText: text });
  const tab = (name: string, selected?: boolean) =>
    workbench.panel.getByRole("tab", { name, selected });

  async function open(folder: string, name: string) {
    const { page } = workbench;
    await workbench.runCommand("Focus First Editor Group");
    await page.keyboard.press("Control+p");
    await page.locator(".quick-input-box input").fill(join(root, folder, name));
    await page
      .locator(".quick-input-list .monaco-list-row", { hasText: name })
      .filter({ hasText: folder })
      .first()
      .click();
    await page
      .locator(`.monaco-editor[data-uri$="/${folder}/${name}"] .view-line`)
      .first()
      .waitFor();
    // A tab's tooltip would cover the first lens.
    await page.mouse.move(0, 0);
  }

  before(async () => {
    server = await startModelServer(respond);
    const { baseUrl } = server;
    root = scratchFolder({
      "both.code-workspace": JSON.stringify({ folders: [{ path: "bank" }, { path: "shop" }] }),
      "bank/support.jsonl": jsonl(QUESTIONS.map((row) => ({ ...row, output: "Lost again." }))),
      "shop/support.jsonl": jsonl(QUESTIONS),
      "shop/reply.prompt.md": PROMPT,
      "shop/support.judge.yaml": JSON.stringify({
        prompt: "reply.prompt.md",
        target: { model: "openai-compatible:writer", baseUrl },
        judge: { model: "openai-compatible:judge", baseUrl },
      }),
    });
    workbench = await openWorkbench({
      extension: "packaged",
      folder: join(root, "both.code-workspace"),
      settings: { "judgelens.judge": "openai-compatible:judge", "judgelens.baseUrl": baseUrl },
    });
  });

  after(async () => {
    await workbench?.close();
    await server.close();
  });

  it("keeps each folder's runs and verdicts apart, and says which is shown", async () => {
    await open("bank", "support.jsonl");
    await workbench.runCommand(EVALUATE);
    await title("bank · pointwise").waitFor();
    await statusBar("2.0 / 10 · 12 of 12").waitFor();
    await tab("History").click();

    await open("shop", "support.jsonl");
    await workbench.runCommand(EVALUATE);
    await title("shop · reply.prompt.md").waitFor();
    await tab("Results", true).waitFor();
    await lens(workbench, "9.0 / 10").first().waitFor();

    await open("bank", "support.jsonl");
    await statusBar("2.0 / 10 · 12 of 12").waitFor();
    for (const folder of ["bank", "shop"]) {
      const runs = readdirSync(join(root, folder, ".judgelens", "runs"));
      assert.equal(runs.filter((name) => name.endsWith(".jsonl")).length, 1);
    }
  });

  it("gates the folder of the prompt in view", async () => {
    const { panel } = workbench;
    await tab("Gate").click();
    await panel.getByText("There is no baseline yet").waitFor();
    await panel.getByRole("button", { name: "Set as Baseline" }).click();
    await panel.getByText("Wrote support.baseline.json").waitFor();
    await panel.getByText("The baseline is support.baseline.json").waitFor();
    assert.ok(existsSync(join(root, "shop", "support.baseline.json")));
    assert.ok(!existsSync(join(root, "bank", "support.baseline.json")));

    await tab("Results").click();
    writeFileSync(join(root, "shop", "reply.prompt.md"), `${PROMPT}Be curt.\n`);
    await open("shop", "reply.prompt.md");
    await workbench.runCommand("Run Gate");
    await panel.getByText("Gate failed. Score fell from 9.0 to 2.0").waitFor();
    await tab("Gate", true).waitFor();
  });

  it("gives the verdict on a save of the suite in the status bar", async () => {
    const { page } = workbench;
    await page.mouse.move(0, 0);
    await lensLink(workbench, "Judge on save: off", "Judge on save").click();
    await lens(workbench, "Judge on save: on").waitFor();
    await open("shop", "support.judge.yaml");
    await statusBar("Worse").waitFor({ state: "hidden" });
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("\n# Saved.");
    await page.keyboard.press("Control+s");
    await statusBar("Worse").waitFor();
  });

  it("names each dataset's folder in the side bar", async () => {
    const { page } = workbench;
    await page.locator(".activitybar").getByRole("tab", { name: "JudgeLens" }).click();
    const items = page.locator(".part.sidebar").getByRole("treeitem");
    await items.filter({ hasText: /support\.jsonl.*bank · 1 run/ }).waitFor();
    await items.filter({ hasText: /support\.judge\.yaml.*shop · \d runs/ }).waitFor();
  });

  it("ticks the steps that were done before the walkthrough was first opened", async () => {
    const { page } = workbench;
    await workbench.runCommand("Open Walkthrough...");
    await workbench.pick("Get Started with JudgeLens");
    const ticked = (step: string) => page.locator(`.complete[data-done-step-id$="#${step}"]`);
    for (const step of ["evaluate", "save", "gate"]) await ticked(step).waitFor();
    assert.equal(await ticked("label").count(), 0);
  });
});
