import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button } from "../browser/improve-steps";
import { lensLink } from "../browser/workbench-parts";
import { bikeShop, FIX, FLAW } from "../harness/bike-shop";
import { type ModelServer, startModelServer } from "../harness/model-server";
import { scratchFolder } from "../harness/scratch";
import { openWorkbench, type Workbench } from "../harness/workbench";

const PROMPT = `{% include "tone.md" %}\n${FLAW}\n\nCustomer: {{ input }}\n`;

describe("A proposed edit that waits for an answer", () => {
  let folder: string;
  let server: ModelServer;
  let workbench: Workbench;

  before(async () => {
    server = await startModelServer(bikeShop);
    const rows = Array.from({ length: 40 }, (_, n) => ({ input: `A discount on order ${n}?` }));
    folder = scratchFolder({
      "shop.prompt.md": PROMPT,
      "tone.md": "Be brief.\n",
      "shop.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"),
      "shop.judge.yaml": JSON.stringify({
        prompt: "shop.prompt.md",
        target: { model: "openai-compatible:model", baseUrl: server.baseUrl },
        writer: { model: "openai-compatible:writer", baseUrl: server.baseUrl },
        judge: "none",
        checks: [{ contains: "Sorry" }],
      }),
    });
    const viewport = { width: 1366, height: 700 };
    workbench = await openWorkbench({ extension: "development", folder, viewport });
  });

  after(async () => {
    await workbench?.close();
    await server.close();
  });

  it("is there after a reload, with no call", async () => {
    await workbench.openFile("shop.prompt.md");
    await workbench.runCommand("Improve This Prompt");
    await button(workbench, "Start").press("Enter");
    await workbench.page.locator(".monaco-diff-editor").getByText("kindly").first().waitFor();
    server.requests.splice(0);

    await workbench.runCommand("Close All Editors");
    await workbench.reload();
    await workbench.openFile("shop.prompt.md");
    await lensLink(workbench, "Review the edit", "Review the edit").click();
    await workbench.panel.getByText(/^Better /).waitFor();
    await workbench.screenshot("improve-reloaded");
    assert.equal(server.requests.length, 0);
  });

  it("is refused while an included file differs from the one that it was tested with", async () => {
    const onDisk = () => readFileSync(join(folder, "shop.prompt.md"), "utf8");
    const accept = workbench.page.getByRole("button", { name: "Accept Proposed Edit" });
    writeFileSync(join(folder, "tone.md"), "Be chatty.\n");
    await accept.click();
    await workbench.panel.getByText("tone.md has changed since.", { exact: true }).waitFor();
    assert.equal(onDisk(), PROMPT);

    writeFileSync(join(folder, "tone.md"), "Be brief.\n");
    await accept.click();
    await workbench.panel.getByText("You accepted this edit.").waitFor();
    assert.equal(onDisk(), PROMPT.replace(FLAW, FIX));
  });
});
