import { errors, type Locator, type Page } from "playwright-core";
import { waitFor } from "../wait";

/** A palette or menu lists what was registered as it opened, so a miss is cured by reopening. */
const BEFORE_REOPENING_MS = 2000;

export async function runCommand(page: Page, title: string): Promise<void> {
  const input = page.locator(".quick-input-box input");
  const choice = quickPickRow(page, new RegExp(`^(.+: )?${escapeRegExp(title)}$`));

  await waitFor(`the command "${title}" in the palette`, async () => {
    await page.keyboard.press("F1");
    const listed = await succeeds(async (timeout) => {
      await input.fill(`>${title}`, { timeout });
      await choice.waitFor({ timeout });
    });
    if (!listed) await page.keyboard.press("Escape");
    return listed;
  });
  await choice.click();
}

/** Chooses from the quick pick that is open. */
export async function pick(page: Page, label: string): Promise<void> {
  const choice = quickPickRow(page, new RegExp(`^\\s*${escapeRegExp(label)}\\s*$`));
  await page.locator(".quick-input-box input").fill(label);
  await choice.click();
}

export async function openFile(page: Page, path: string): Promise<void> {
  const row = await explorerRow(page, path);
  const name = path.slice(path.lastIndexOf("/") + 1);
  await row.dblclick();
  await page
    .locator(
      `.editor-group-container.active .monaco-editor[data-uri$="/${encodeURIComponent(name)}"]`,
    )
    .locator(".view-line")
    .first()
    .waitFor({ state: "attached" });
}

export async function rightClickFile(page: Page, path: string, menuItem: string): Promise<void> {
  const row = await explorerRow(page, path);
  const item = page.locator(".monaco-menu").getByLabel(menuItem, { exact: true });

  await waitFor(`the menu of ${path} to take "${menuItem}"`, async () => {
    await row.click({ button: "right" });
    const listed = await succeeds((timeout) => item.waitFor({ timeout }));
    if (!listed) await page.keyboard.press("Escape");
    return listed && choose(item);
  });
}

/**
 * False if the menu closed before it took a click. It closes when the window is laid out again, as
 * for the banner of Restricted Mode, and when a panel that was just clicked takes the focus late.
 */
async function choose(item: Locator): Promise<boolean> {
  const [element] = await item.elementHandles();
  if (!element) return false;
  const seen = await element.evaluateHandle((node) => {
    const seen = { click: false };
    const row = node.closest("li");
    row.addEventListener("mouseup", () => (seen.click = true), true);
    // The item stops a click that it takes, so one that reaches the list was ignored.
    row.parentElement.addEventListener("mouseup", () => (seen.click = false));
    return seen;
  });
  // A menu ignores clicks for a moment after it opens.
  await waitFor("the menu to close", async () => {
    await succeeds((timeout) => item.click({ delay: 150, timeout }));
    return item.isHidden();
  });
  return seen.evaluate(({ click }) => click);
}

async function explorerRow(page: Page, path: string): Promise<Locator> {
  const explorer = page.locator(".explorer-folders-view");
  if (await explorer.isHidden()) await runCommand(page, "Show Explorer");

  const names = path.split("/");
  const rowAt = (depth: number) =>
    explorer
      .locator(`.monaco-list-row[aria-level="${depth + 1}"]`)
      .filter({ has: page.getByText(names[depth], { exact: true }) });

  for (let depth = 0; depth < names.length - 1; depth++) {
    const folder = rowAt(depth);
    if ((await folder.getAttribute("aria-expanded")) === "false") await folder.click();
  }
  return rowAt(names.length - 1);
}

function quickPickRow(page: Page, label: RegExp): Locator {
  return page
    .locator(".quick-input-list .monaco-list-row .label-name")
    .filter({ hasText: label, visible: true })
    .first();
}

async function succeeds(step: (timeout: number) => Promise<void>): Promise<boolean> {
  try {
    await step(BEFORE_REOPENING_MS);
    return true;
  } catch (error) {
    if (error instanceof errors.TimeoutError) return false;
    throw error;
  }
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
