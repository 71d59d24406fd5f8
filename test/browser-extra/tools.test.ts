import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { libraryDesk } from "../harness/library-desk";
import { type ModelServer, startModelServer } from "../harness/model-server";
import { PROJECT_ROOT } from "../harness/project";
import { scratchFolder } from "../harness/scratch";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { question, pressInToast } from "../browser/workbench-parts";

// Packaged, as the example's prompt must be in the .vsix.
describe("the example of a prompt with tools", () => {
  let server: ModelServer;
  let workbench: Workbench;

  before(async () => {
    server = await startModelServer(libraryDesk);
    const suite = readFileSync(join(PROJECT_ROOT, "examples", "tools.judge.yaml"), "utf8");
    workbench = await openWorkbench({
      extension: "packaged",
      viewport: { width: 1366, height: 700 },
      folder: scratchFolder({
        "judgelens-examples/tools.judge.yaml": `${suite}target: openai-compatible:desk\nbaseUrl: ${server.baseUrl}\n`,
      }),
      settings: {
        "judgelens.judge": "openai-compatible:judge",
        "judgelens.baseUrl": server.baseUrl,
      },
    });
  });

  after(async () => {
    await workbench?.screenshot("tools-thinking");
    await workbench?.close();
    await server.close();
  });

  it("shows the target's calls with their results, and folds its thinking", async () => {
    const { page, panel } = workbench;
    await workbench.runCommand("Open an Example");
    await question(workbench, "Open an Example").waitFor();
    await page.getByPlaceholder(/model-labelled/).waitFor();
    await workbench.pick("tools");
    await pressInToast(workbench, "tools.judge.yaml", "Evaluate");
    await panel.getByText("7 of 7 scored").first().waitFor();

    await panel.getByRole("option").filter({ hasText: "Middlemarch" }).click();
    const detail = panel.getByRole("article", { name: "Row detail" }).filter({ hasText: "B-204" });
    const steps = detail.getByRole("group", { name: "Steps", exact: true });
    assert.match(await steps.innerText(), /find_book[^]*B-204[^]*reserve_book[^]*until Friday/);
    await steps.scrollIntoViewIfNeeded();
    await workbench.screenshot("tools-steps");

    assert.doesNotMatch(await detail.innerText(), /I have what I need/);
    await detail.getByRole("button", { name: "Thinking, not judged" }).click();
    await detail.getByText("I have what I need.").scrollIntoViewIfNeeded();
  });
});
