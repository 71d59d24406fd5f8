import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lens } from "../../browser/workbench-parts";
import { jsonl } from "../../harness/scratch";
import { median } from "../benchmark";
import { numberedRows } from "../race/rows";
import { timedClick, watchFor } from "./page-clock";
import type { ProbedEditor } from "./probed-editor";
import type { Report } from "./report";

export const LATENCY_MS = 200;
const NAME = "live.jsonl";
const STALL_TARGET_MS = 50;
const REJUDGES = 5;
const LONGEST_RUN_MS = 120_000;
/** Longer than the pause after which the dataset is read again. */
const BETWEEN_WORDS_MS = 1000;

/** Judges 10,000 rows in an open file, and re-judges some of them meanwhile. */
export async function measureLiveRun(
  editor: ProbedEditor,
  { folder, baseUrl }: { folder: string; baseUrl: string },
  report: Report,
): Promise<void> {
  const suite = { judge: "openai-compatible:bench", baseUrl, concurrency: 64 };
  writeFileSync(join(folder, NAME), jsonl(numberedRows(10_000)));
  writeFileSync(join(folder, "live.judge.yaml"), JSON.stringify(suite));
  await editor.takeStall();
  await editor.openFile(NAME);
  await lens(editor, "Not judged").first().waitFor();
  report.add("Longest stall, opening 10,000 rows", await editor.takeStall());

  await editor.start("judgelens.evaluate", join(folder, NAME));
  await lens(editor, "9.0 / 10").nth(REJUDGES).waitFor();
  await editor.panel.getByRole("listbox").getByRole("option").first().waitFor();
  const rejudges = [];
  for (let row = 0; row < REJUDGES; row++) rejudges.push(await rejudge(editor, row));
  const whole = editor.panel.getByText("10,000 of 10,000 scored");
  if (await whole.isVisible()) throw new Error("The run ended before the re-judges did.");
  await whole.waitFor({ timeout: LONGEST_RUN_MS });
  await sleep(BETWEEN_WORDS_MS);

  report.add("Longest stall, during their run", await editor.takeStall(), STALL_TARGET_MS);
  const inPanel = median(rejudges.map(({ panel }) => panel)) - LATENCY_MS;
  const onLens = median(rejudges.map(({ lens }) => lens)) - LATENCY_MS;
  report.add("Re-judge to the panel, beyond the model", { ms: inPanel }, 100);
  report.add("Re-judge to the lens, beyond the model", { ms: onLens }, 100);
}

/** The rows above this one have been re-judged, so its lens is the first that still says 9. */
async function rejudge(editor: ProbedEditor, row: number) {
  const old = lens(editor, "9.0 / 10").first();
  const widget = await old.getAttribute("widgetid");
  const ownLens = editor.page.locator(`[widgetid="${widget}"]`);
  const panelShown = await watchFor(editor.panel.locator("body"), `thoughts on row ${row}.`);
  const lensShown = await watchFor(ownLens, "3.0");
  const clickedAt = await timedClick(ownLens.getByText("Re-judge"));
  return { panel: (await panelShown()) - clickedAt, lens: (await lensShown()) - clickedAt };
}

/** Types into a row of the file that has been judged, with a pause after each word. */
export async function measureTyping(editor: ProbedEditor, report: Report): Promise<void> {
  const { page } = editor;
  await page
    .locator(".view-line")
    .filter({ hasText: /Question\s7:/ })
    .first()
    .click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await editor.takeStall();
  for (const word of [" We", " are", " sorry", " about", " that."]) {
    await page.keyboard.type(word, { delay: 80 });
    await sleep(BETWEEN_WORDS_MS);
  }
  await lens(editor, /stale|edited/i).waitFor();
  report.add("Longest stall, typing in that file", await editor.takeStall(), STALL_TARGET_MS);
}
