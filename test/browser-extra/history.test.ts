import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelServer, scores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { lens, lensLink, pressInToast } from "../browser/workbench-parts";

// One window serves these tests in turn, as an author's session would.
describe("A prompt's own history", () => {
  let folder: string;
  let server: ModelServer;
  let workbench: Workbench;
  const verdictLine = (text: RegExp) =>
    workbench.panel.locator(".verdict-line").filter({ hasText: text });

  async function appendAndSave(file: string, word: string) {
    await workbench.openFile(file);
    await workbench.page.keyboard.press("Control+End");
    await workbench.page.keyboard.insertText(word);
    await workbench.page.keyboard.press("Control+s");
  }

  async function rename(from: string, to: string, question: RegExp) {
    const { page } = workbench;
    await workbench.runCommand("Clear All Notifications");
    await page.getByRole("treeitem", { name: from }).first().click();
    await page.keyboard.press("F2");
    await page.locator(".explorer-item input").fill(to);
    await page.keyboard.press("Enter");
    await pressInToast(workbench, question, "Update Files");
  }

  before(async () => {
    server = await startModelServer((request) =>
      request.body.model === "writer"
        ? request.text
        : scores(request, request.text.includes("rude") ? 2 : 9),
    );
    const models = "target: openai-compatible:writer\njudge: openai-compatible:judge";
    folder = scratchFolder({
      "orders.jsonl": jsonl(Array.from({ length: 8 }, (_, n) => ({ input: `Order ${n}?` }))),
      "orders.judge.yaml": `prompt: reply.prompty\n${models}\nbaseUrl: ${server.baseUrl}\n`,
      "orders.labels.jsonl": "",
      "reply.prompty": '---\nname: reply\n---\n{% include "tone.txt" %} {{input}}',
      "tone.txt": "Answer the customer.",
    });
    const settings = { "judgelens.baseUrl": server.baseUrl, "files.autoSave": "off" };
    workbench = await openWorkbench({ extension: "development", folder, settings });
  });

  after(async () => {
    await workbench?.close();
    await server.close();
  });

  it("goes with a renamed prompt and a renamed dataset, and so do their files", async () => {
    await workbench.openFile("reply.prompty");
    await lensLink(workbench, "Judge on save: off", "Judge on save").click();
    await pressInToast(workbench, "Judge it once", "Judge");
    await lens(workbench, "8 of 8 scored").waitFor();

    await rename("reply.prompty", "answer.prompty", /correct the paths in orders\.judge\.yaml/);
    await waitFor("the suite", () =>
      readFileSync(join(folder, "orders.judge.yaml"), "utf8").includes("answer.prompty"),
    );
    await rename("orders.jsonl", "cases.jsonl", /rename orders\.labels\.jsonl and orders\.judge/);
    await waitFor("the files", () =>
      ["cases.judge.yaml", "cases.labels.jsonl"].every((name) => existsSync(join(folder, name))),
    );
    await lens(workbench, "9.0 / 10").first().waitFor();
    await workbench.openFile("answer.prompty");
    await lens(
      workbench,
      /8 of 8 scored.*Judge on save: on|Judge on save: on.*8 of 8 scored/,
    ).waitFor();
    await workbench.screenshot("history-renamed");
  });

  it("judges a saved include against the run from before, and shows its diff", async () => {
    await appendAndSave("tone.txt", " Be rude.");
    await verdictLine(/Worse −7\.0/)
      .getByTitle("Show the rows that moved")
      .click();
    const comparison = workbench.panel.getByRole("region", { name: "Comparison" });
    await comparison.locator(".line-diff ins", { hasText: "Be rude." }).waitFor();
    assert.equal(await comparison.getByText("The dataset differs").count(), 0);
    await workbench.screenshot("history-include");
    await workbench.panel.getByRole("tab", { name: "History" }).click();
    await workbench.panel.getByText("2 of 2 runs").waitFor();
  });
});
