import { renameSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";
import { numberedRows } from "../race/rows";
import { scrollFrames } from "./page-clock";
import type { ProbedEditor } from "./probed-editor";
import type { Report } from "./report";

const NAME = "stored.jsonl";
const FRAMES = 200;
const PIXELS_PER_FRAME = 100;
/** Two frames at 60 Hz. */
const FRAME_TARGET_MS = 34;

/** Judges 100,000 rows with the command. Gives the function that moves them, and their store. */
export async function makeStoredRun(): Promise<(folder: string) => void> {
  const cwd = scratchFolder({ [NAME]: jsonl(numberedRows(100_000)) });
  const { code, stderr } = await judgelens(["run", NAME, "--judge", "offline", "--no-cache"], {
    cwd,
  });
  if (code !== 0) throw new Error(`The command failed: ${stderr}`);
  return (folder) => {
    for (const name of [NAME, ".judgelens"]) renameSync(join(cwd, name), join(folder, name));
  };
}

/** Opens that run in a new panel, and scrolls through its list. */
export async function measureStoredRun(
  editor: ProbedEditor,
  folder: string,
  report: Report,
): Promise<void> {
  const { page, panel } = editor;
  await editor.start("workbench.action.closeEditorsInOtherGroups");
  await page.locator("iframe.webview").waitFor({ state: "detached" });

  await editor.takeStall();
  const startedAt = performance.now();
  await editor.start("judgelens.showResults", join(folder, NAME));
  const rows = panel.locator('[role="option"][aria-setsize="100000"]');
  await waitFor("the rows", () => rows.count().catch(() => 0), 60_000);
  report.add("Opening a 100,000-row run", { ms: performance.now() - startedAt }, 1000);
  report.add("Longest stall, opening it", await editor.takeStall());

  const frames = await scrollFrames(panel.getByRole("listbox"), FRAMES, PIXELS_PER_FRAME);
  await waitFor("the rows further down", async () => {
    return Number(await rows.first().getAttribute("aria-posinset")) > FRAMES;
  });
  const slow = frames.toSorted((a, b) => a - b)[Math.floor(FRAMES * 0.95)];
  report.add("Scrolling it, 95th percentile of frames", { ms: slow }, FRAME_TARGET_MS);
}
