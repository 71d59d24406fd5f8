import { join } from "node:path";
import type { FrameLocator, Page } from "playwright-core";
import { openCodeServer } from "./editor/code-server";
import { openDesktop } from "./editor/desktop";
import { findEditor } from "./editor/find-editor";
import { openFile, pick, rightClickFile, runCommand } from "./editor/gestures";
import type { Launch } from "./editor/profile";
import { builtFile, manifest, OUTPUT_FOLDER } from "./project";

const THEMES = {
  light: { label: "Light Modern", workbenchClass: "vs", panelClass: "vscode-light" },
  dark: { label: "Dark Modern", workbenchClass: "vs-dark", panelClass: "vscode-dark" },
  "high-contrast": {
    label: "Dark High Contrast",
    workbenchClass: "hc-black",
    panelClass: "vscode-high-contrast",
  },
};

const PANEL_FRAME = `iframe.webview[src*="extensionId=${manifest.publisher}.${manifest.name}"]`;

interface WorkbenchOptions extends Omit<Launch, "vsix"> {
  /** Loads dist/ as it is, or installs the .vsix in the project's root. */
  extension: "development" | "packaged";
}

export interface Workbench {
  page: Page;
  /** The page inside the extension's webview. */
  panel: FrameLocator;
  /** Runs a command from the palette, by its title with or without its category. */
  runCommand(title: string): Promise<void>;
  /** Chooses from the quick pick that is open, by an item's whole label. */
  pick(label: string): Promise<void>;
  /** Opens a file from the Explorer, by its path in the folder. */
  openFile(path: string): Promise<void>;
  rightClickFile(path: string, menuItem: string): Promise<void>;
  setTheme(theme: keyof typeof THEMES): Promise<void>;
  reload(): Promise<void>;
  /** Saves test/.output/NAME.png, and returns its path. */
  screenshot(name: string): Promise<string>;
  close(): Promise<void>;
}

const openPages = new Set<Page>();

/** Saves a picture of each open editor, and tells in words what it shows. */
export async function recordScreens(name: string): Promise<string> {
  const lines = [];
  for (const page of openPages) {
    const parts = {
      Panel: page.frameLocator(PANEL_FRAME).frameLocator("#active-frame").locator("body"),
      Lenses: page.locator(".codelens-decoration"),
      Messages: page.locator(".notification-toast, [role=dialog], .quick-input-widget:visible"),
      "Status bar": page.locator(".statusbar"),
    };
    lines.push(`Picture: ${await screenshot(page, name)}`);
    for (const [part, place] of Object.entries(parts)) {
      const texts = await place.allInnerTexts().catch(String);
      lines.push(`${part}: ${JSON.stringify(texts).slice(0, 600)}`);
    }
  }
  return lines.join("\n");
}

/** Opens a folder in a real editor with a fresh profile, and waits until it can be used. */
export async function openWorkbench(options: WorkbenchOptions): Promise<Workbench> {
  const { page, close } = await openWindow(options);
  // The other tests share the machine, and can make a step take five times as long.
  page.setDefaultTimeout(60_000);
  openPages.add(page);
  page.once("close", () => openPages.delete(page));
  try {
    await untilReady(page);
  } catch (error) {
    await screenshot(page, "failed-start").finally(close);
    throw error;
  }

  const panel = page.frameLocator(PANEL_FRAME).frameLocator("#active-frame");
  return {
    page,
    panel,
    runCommand: (title) => runCommand(page, title),
    pick: (label) => pick(page, label),
    openFile: (path) => openFile(page, path),
    rightClickFile: (path, menuItem) => rightClickFile(page, path, menuItem),
    setTheme: (theme) => setTheme(page, panel, theme),
    reload: () => reload(page),
    screenshot: (name) => screenshot(page, name),
    close,
  };
}

async function openWindow({ extension, ...options }: WorkbenchOptions) {
  const launch: Launch = options;
  if (extension === "development") builtFile("dist/extension.cjs", "build");
  else launch.vsix = builtFile(`${manifest.name}-${manifest.version}.vsix`, "package");

  const editor = await findEditor();
  return editor.kind === "desktop" ? openDesktop(editor, launch) : openCodeServer(editor, launch);
}

async function untilReady(page: Page): Promise<void> {
  // The workbench records the phases of its start as performance marks.
  const marks = ["code/LifecyclePhase/Restored", "code/didLoadExtensions"];
  await page.waitForFunction(
    (names) => names.every((name) => performance.getEntriesByName(name).length > 0),
    marks,
    { polling: 100, timeout: 60_000 },
  );
}

async function reload(page: Page): Promise<void> {
  // The command saves the window's state first, which reloading the page does not wait for.
  await Promise.all([page.waitForEvent("load"), runCommand(page, "Reload Window")]);
  await untilReady(page);
}

async function setTheme(page: Page, panel: FrameLocator, theme: keyof typeof THEMES) {
  const { label, workbenchClass, panelClass } = THEMES[theme];
  await runCommand(page, "Preferences: Color Theme");
  await page.getByPlaceholder("Select Color Theme").waitFor();
  await pick(page, label);
  await page.locator(`.monaco-workbench.${workbenchClass}`).first().waitFor();
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  if (await page.locator(PANEL_FRAME).isVisible()) {
    await panel.locator(`body.${panelClass}`).waitFor({ state: "attached" });
  }
}

async function screenshot(page: Page, name: string): Promise<string> {
  const path = join(OUTPUT_FOLDER, `${name}.png`);
  await page.screenshot({ path, animations: "disabled" });
  return path;
}
