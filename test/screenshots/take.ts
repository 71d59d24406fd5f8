// Takes screenshots of the panel in a real editor, into test/.output. Build first.
// With the argument `improve`, it takes only that of an improved prompt.

import { button, generateForExample, runAndAskForFix } from "../browser/improve-steps";
import { bikeShop } from "../harness/bike-shop";
import { startModelServer } from "../harness/model-server";
import { scratchFolder } from "../harness/scratch";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { example, scriptedJudge } from "./scripted-judge";

/** The list and a row's detail stand side by side only in the wide one. */
const SIZES = {
  wide: { width: 1800, height: 1000 },
  laptop: { width: 1100, height: 700 },
  narrow: { width: 850, height: 860 },
};

const SCENES = [
  { name: "pointwise", dataset: "support.jsonl", rows: 24, row: "return-late" },
  { name: "pairwise", dataset: "rewrites.jsonl", rows: 14, row: "keep-figures" },
];

async function stage(workbench: Workbench, { dataset, rows, row }: (typeof SCENES)[number]) {
  const { page, panel } = workbench;
  await page.setViewportSize(SIZES.wide);
  await workbench.runCommand("Close All Editors");
  await workbench.openFile(dataset);
  await workbench.rightClickFile(dataset, "Evaluate with JudgeLens");
  await panel.getByText(`${rows} of ${rows} scored`).waitFor();
  await workbench.runCommand("Toggle Primary Side Bar Visibility");
  await page.locator(".codelens-decoration a").first().waitFor();
  await page.locator(".view-line", { hasText: row }).click({ position: { x: 1, y: 8 } });
}

async function shoot(workbench: Workbench, name: string, size: { width: number; height: number }) {
  const { page, panel } = workbench;
  await page.setViewportSize(size);
  await page.mouse.move(0, 0);
  // Nothing signals that the editor and the panel have both been laid out and painted anew.
  await page.waitForTimeout(600);
  await panel.getByRole("listbox").getByRole("option", { selected: true }).waitFor();
  console.log(await workbench.screenshot(name));
}

async function shootImprovement(workbench: Workbench) {
  const { page, panel } = workbench;
  server.respond = bikeShop;
  await page.setViewportSize({ width: 1366, height: 700 });
  await workbench.runCommand("Close All Editors");
  await generateForExample(workbench, server.baseUrl);
  await runAndAskForFix(workbench);
  await button(workbench, "Start").press("Enter");
  await page.locator(".monaco-diff-editor").getByText("kindly").first().waitFor();
  await workbench.runCommand("Clear All Notifications");
  if (await page.locator(".part.sidebar").isVisible())
    await workbench.runCommand("Toggle Primary Side Bar Visibility");
  await page.setViewportSize(SIZES.laptop);
  await panel.getByText("Test rows that moved").waitFor();
  await page.mouse.move(0, 0);
  await page.waitForTimeout(600);
  console.log(await workbench.screenshot("improve"));
}

const server = await startModelServer(scriptedJudge);
const workbench = await openWorkbench({
  extension: "development",
  folder: scratchFolder({
    "support.jsonl": example("support.jsonl"),
    "support.judge.yaml": example("support.judge.yaml"),
    "rewrites.jsonl": example("rewrites.jsonl"),
  }),
  settings: {
    "judgelens.judge": "openai-compatible:demo-judge",
    "judgelens.baseUrl": server.baseUrl,
    "breadcrumbs.enabled": false,
    // Without these two, the title bar goes, and the scratch folder's name with it.
    "window.commandCenter": false,
    "workbench.layoutControl.enabled": false,
  },
});

try {
  for (const scene of process.argv[2] === "improve" ? [] : SCENES) {
    await stage(workbench, scene);
    for (const theme of ["light", "high-contrast", "dark"] as const) {
      await workbench.setTheme(theme);
      for (const [width, size] of Object.entries(SIZES)) {
        await shoot(workbench, `panel-${scene.name}-${theme}-${width}`, size);
      }
    }
  }
  await shootImprovement(workbench);
} catch (error) {
  await workbench.screenshot("failed-screenshots");
  throw error;
} finally {
  await workbench.close();
  await server.close();
}
