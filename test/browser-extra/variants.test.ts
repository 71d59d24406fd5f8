import assert from "node:assert/strict";
import { type ModelServer, scores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { EVALUATE, lens, pressInToast, toast } from "../browser/workbench-parts";

describe("variants side by side", () => {
  const servers: Record<string, ModelServer> = {};
  let workbench: Workbench;

  before(async () => {
    // A call that shares its server with another may be left without a latency.
    servers.judge = await startModelServer((request) =>
      scores(request, request.text.includes("large: ") ? 9 : 8),
    );
    for (const name of ["small", "large"]) {
      servers[name] = await startModelServer(({ text }) => `${name}: ${text}`);
    }
    const model = (name: string) => ({
      model: `openai-compatible:${name}`,
      baseUrl: servers[name].baseUrl,
    });
    // The server counts 100 tokens in and 20 out for every call.
    const suite = {
      target: ["small", "large"].map((name) => ({ name, ...model(name) })),
      concurrency: 1,
      prices: {
        "openai-compatible:small": { input: 2, output: 10 },
        "openai-compatible:large": { input: 10, output: 50 },
      },
    };
    workbench = await openWorkbench({
      extension: "development",
      viewport: { width: 1366, height: 700 },
      folder: scratchFolder({
        "a.jsonl": jsonl(Array.from({ length: 6 }, (_, n) => ({ input: `Where is order ${n}?` }))),
        "a.judge.yaml": JSON.stringify(suite),
      }),
      settings: {
        "judgelens.judge": "openai-compatible:judge",
        "judgelens.baseUrl": servers.judge.baseUrl,
      },
    });
  });

  after(async () => {
    await workbench?.screenshot("variants-compare");
    await workbench?.close();
    await Promise.all(Object.values(servers).map((server) => server.close()));
  });

  it("open on the winner, which the lens and the status bar name too", async () => {
    const { page, panel } = workbench;
    await workbench.openFile("a.jsonl");
    await workbench.runCommand(EVALUATE);
    await panel
      .getByRole("heading", { name: /^large wins.*, by \+1\.0 .* over small\.$/ })
      .waitFor();
    await lens(workbench, "large wins").waitFor();
    await page
      .locator(".statusbar-item")
      .getByText(/large wins.* 9\.0 \/ 10.* large$/)
      .waitFor();
    const answers = panel.getByRole("listitem").filter({ hasText: "order 0" });
    assert.match(await answers.innerText(), /8\.0\s+small: Where is[^]*9\.0\s+large: Where is/);
    await workbench.screenshot("variants");
  });

  it("show the target's latency and cost in the table, a row and the comparison", async () => {
    const { panel } = workbench;
    const table = panel.getByRole("table", { name: "Quality, latency and cost" });
    assert.match(await table.innerText(), /small[^]*s\s+\$0\.40[^]*large[^]*s\s+\$2\.00/);

    await table.getByRole("button", { name: "small" }).click();
    await panel.getByRole("option").filter({ hasText: "order 0" }).click();
    const ofRow = panel.getByText(/^Target: latency [\d.]+ m?s, cost \$0\.40 per 1,000/);
    await ofRow.scrollIntoViewIfNeeded();
    await workbench.screenshot("variants-row");

    await panel.getByRole("tab", { name: "Compare" }).click();
    const cost = panel.getByRole("row").filter({ hasText: "Target cost per 1,000" });
    await cost.scrollIntoViewIfNeeded();
    assert.match(await cost.innerText(), /\$2\.00 → \$0\.40\s+−\$1\.60/);
  });

  it("keep the one that is shown through a rename, after which Try Again still works", async () => {
    const { page, panel } = workbench;
    const server = servers.large;
    const { respond } = server;
    server.respond = () => ({ status: 404 });
    await workbench.openFile("a.jsonl");
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText('{"input":"Where is order 6?"}');
    await page.keyboard.press("Control+s");
    await workbench.runCommand(EVALUATE);
    await toast(workbench, "Try Again").waitFor();
    server.respond = respond;

    // A click also opens the file, and the move of the focus can close the field again.
    const field = page.locator(".explorer-folders-view input");
    await waitFor("the file's new name", async () => {
      await page.locator(".explorer-folders-view").getByText("a.jsonl", { exact: true }).click();
      await page.keyboard.press("F2");
      return field.fill("b.jsonl", { timeout: 1500 }).then(
        () => true,
        () => false,
      );
    });
    await page.keyboard.press("Enter");
    await pressInToast(workbench, "Update Files", "Update Files");
    await page.locator(".explorer-folders-view").getByText("b.judge.yaml").waitFor();

    const before = server.requests.length;
    await pressInToast(workbench, "Try Again", "Try Again");
    await waitFor("the target to be asked again", () => server.requests.length > before);
    await panel.getByText("(stopped)").waitFor({ state: "detached" });
    await page
      .locator(".statusbar-item")
      .getByText(/7 of 7 scored.*small/)
      .waitFor();
    await lens(workbench, "pass · small").nth(6).waitFor();
  });
});
