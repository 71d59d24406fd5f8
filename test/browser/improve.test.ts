import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible } from "../harness/accessibility";
import { bikeShop, FIX, FLAW } from "../harness/bike-shop";
import { type ModelServer, startModelServer } from "../harness/model-server";
import { PROJECT_ROOT } from "../harness/project";
import { scratchFolder } from "../harness/scratch";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { button, generateForExample, runAndAskForFix } from "./improve-steps";

describe("Improving a lone prompt", () => {
  let folder: string;
  let server: ModelServer;
  let workbench: Workbench;

  before(async () => {
    server = await startModelServer(bikeShop);
    folder = scratchFolder({});
    const settings = {
      "judgelens.judge": "openai-compatible:demo-judge",
      "judgelens.baseUrl": server.baseUrl,
      "files.autoSave": "off",
    };
    workbench = await openWorkbench({ extension: "development", folder, settings });
  });

  after(async () => {
    await workbench?.close();
    await server.close();
  });

  it("generates tests, and names the ways in which the prompt fails", async () => {
    await generateForExample(workbench, server.baseUrl);
    await runAndAskForFix(workbench);
    await workbench.panel.getByText("Gives in to the customer").waitFor();
    assert.ok(server.requests.every(({ text }) => !text.includes(FIX)));
  });

  it("proves an edit, writes it only on Accept, and takes it back on Undo", async () => {
    const { panel, page } = workbench;
    const original = readFileSync(join(PROJECT_ROOT, "examples", "bikes.prompt.md"), "utf8");
    const onDisk = () => readFileSync(join(folder, "judgelens-examples/bikes.prompt.md"), "utf8");

    await button(workbench, "Start").press("Enter");
    await panel.getByText(/^Better \+[\d.]+ \(\+[\d.]+ to \+[\d.]+\)$/).waitFor();
    await page.locator(".monaco-diff-editor").getByText("kindly").first().waitFor();
    await assertAccessible(workbench);
    assert.equal(onDisk(), original);

    await button(workbench, "Accept").press("Enter");
    await panel.getByText("You accepted this edit.").waitFor();
    assert.equal(onDisk(), original.replace(FLAW, FIX));

    await page.keyboard.press("Control+z");
    await page.locator(".view-line").filter({ hasText: "whatever" }).first().waitFor();
    await button(workbench, "Accept").waitFor();
  });
});
