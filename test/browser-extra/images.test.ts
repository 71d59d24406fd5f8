import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelServer, scores, startModelServer } from "../harness/model-server";
import { PROJECT_ROOT } from "../harness/project";
import { scratchFolder } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { question, pressInToast } from "../browser/workbench-parts";

const example = (name: string) => join(PROJECT_ROOT, "examples", name);

// Packaged, as the example's images must be in the .vsix.
describe("the example of a prompt with images", () => {
  let server: ModelServer;
  let workbench: Workbench;
  let folder: string;

  before(async () => {
    const bars = readFileSync(example("images-bars.png"), "base64");
    server = await startModelServer((request) => {
      const seesBars = JSON.stringify(request.body).includes(bars);
      if (request.body.model === "eye") return seesBars ? "The red one." : "As you say.";
      const reply = JSON.parse(scores(request, seesBars ? 2 : 9));
      return JSON.stringify({ missing: [], contradictions: [], ...reply });
    });
    const suite = readFileSync(example("images.judge.yaml"), "utf8");
    folder = scratchFolder({
      "judgelens-examples/images.judge.yaml": `${suite}target: openai-compatible:eye\nbaseUrl: ${server.baseUrl}\n`,
    });
    workbench = await openWorkbench({
      extension: "packaged",
      viewport: { width: 1366, height: 700 },
      folder,
      settings: {
        "judgelens.judge": "openai-compatible:judge",
        "judgelens.baseUrl": server.baseUrl,
      },
    });
  });

  after(async () => {
    await workbench?.close();
    await server.close();
  });

  it("shows the image that was judged, after a reload too, and says when it has changed", async () => {
    const { page, panel } = workbench;
    const picture = panel.getByRole("img", { name: "images-bars.png" });
    const isDrawn = async () =>
      (await picture.evaluate((image: HTMLImageElement) => image.naturalWidth)) === 200;
    await workbench.runCommand("Open an Example");
    await question(workbench, "Open an Example").waitFor();
    await page.getByPlaceholder(/model-labelled/).waitFor();
    await workbench.pick("images");
    await pressInToast(workbench, "images.judge.yaml", "Evaluate");
    await panel.getByText("5 of 5 scored").first().waitFor();
    await panel.getByRole("option").filter({ hasText: "tallest" }).click();
    await waitFor("the image", isDrawn);
    await picture.scrollIntoViewIfNeeded();
    await workbench.screenshot("images-detail");

    const judged = await picture.getAttribute("src");
    copyFileSync(example("images-sign.png"), join(folder, "judgelens-examples/images-bars.png"));
    await page.getByText("image changed").first().waitFor();
    await workbench.reload();
    await waitFor("the image after a reload", isDrawn);
    assert.equal(await picture.getAttribute("src"), judged);
    await workbench.screenshot("images-reloaded");
  });
});
