import { join } from "node:path";
import { downloadAndUnzipVSCode } from "@vscode/test-electron";
import { fromCondaForge } from "../conda";
import { findOnPath, isFile } from "../programs.mjs";
import { PROJECT_ROOT } from "../project";

export interface CodeServer {
  kind: "code-server";
  program: string;
  browser: string;
}

export interface Desktop {
  kind: "desktop";
  program: string;
}

const USUAL_BROWSERS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
];

/** code-server in a browser where both can be had, else a downloaded VS Code. */
export async function findEditor(): Promise<CodeServer | Desktop> {
  const named = programNamedBy("JUDGELENS_CODE_SERVER");
  const browser = findBrowser();
  if (browser === undefined) {
    const lack =
      "code-server needs Chromium, Chrome or Edge: install one, or set JUDGELENS_CHROMIUM.";
    if (named !== undefined) throw new Error(lack);
    return downloadDesktop(lack);
  }

  const program = named ?? findOnPath("code-server") ?? fromCondaForge("code-server");
  if (program === undefined) {
    return downloadDesktop(
      "code-server is not on the PATH, and neither micromamba nor conda installed it: " +
        "install it, or set JUDGELENS_CODE_SERVER.",
    );
  }
  return { kind: "code-server", program, browser };
}

function programNamedBy(variable: string): string | undefined {
  const path = process.env[variable];
  if (!path) return undefined;
  if (!isFile(path)) throw new Error(`${variable} names ${path}, which is not a file.`);
  return path;
}

function findBrowser(): string | undefined {
  return (
    programNamedBy("JUDGELENS_CHROMIUM") ??
    findOnPath("chromium", "chromium-browser", "google-chrome", "microsoft-edge") ??
    USUAL_BROWSERS.find(isFile)
  );
}

async function downloadDesktop(whyNotCodeServer: string): Promise<Desktop> {
  try {
    const cachePath = join(PROJECT_ROOT, ".vscode-test");
    return { kind: "desktop", program: await downloadAndUnzipVSCode({ cachePath }) };
  } catch (error) {
    throw new Error(
      `These tests need an editor, and there is none to be had.\n` +
        `- VS Code could not be downloaded: ${error}\n- ${whyNotCodeServer}`,
      { cause: error },
    );
  }
}
