import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { resolveCliPathFromVSCodeExecutablePath, runTests } from "@vscode/test-electron";
import { _electron } from "playwright-core";
import { cleanEnvironment } from "../environment";
import { PROJECT_ROOT } from "../project";
import type { EditorWindow } from "./code-server";
import type { Desktop } from "./find-editor";
import { createProfile, DEFAULT_VIEWPORT, type Launch } from "./profile";

const FLAGS = [
  "--disable-updates",
  "--no-sandbox",
  "--skip-release-notes",
  "--skip-welcome",
  // Keeps test keys out of the user's keychain.
  "--use-inmemory-secretstorage",
];

/** Opens the folder in desktop VS Code. */
export async function openDesktop({ program }: Desktop, launch: Launch): Promise<EditorWindow> {
  const { flags } = createProfile(launch);
  if (launch.vsix === undefined) flags.push(`--extensionDevelopmentPath=${PROJECT_ROOT}`);
  else await install(program, [...flags, `--install-extension=${launch.vsix}`]);

  const app = await _electron.launch({
    executablePath: program,
    args: [...flags, ...FLAGS, launch.folder],
    env: { ...cleanEnvironment(), ...launch.env },
  });
  try {
    const page = await app.firstWindow();
    await page.setViewportSize(launch.viewport ?? DEFAULT_VIEWPORT);
    return { page, close: () => app.close() };
  } catch (error) {
    await app.close();
    throw error;
  }
}

async function install(program: string, args: string[]): Promise<void> {
  const command = resolveCliPathFromVSCodeExecutablePath(program);
  // On Windows the command is a batch file, which only a shell can run.
  const shell = process.platform === "win32";
  const quote = (word: string) => (shell ? `"${word}"` : word);
  await promisify(execFile)(quote(command), args.map(quote), { shell, env: cleanEnvironment() });
}

/** Loads a test runner in the extension host of desktop VS Code, and waits for it to quit. */
export async function runDesktopTests({ program }: Desktop, launch: Launch, testsPath: string) {
  // The editor inherits this process's variables unless each is unset by name.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    vscodeExecutablePath: program,
    extensionDevelopmentPath: PROJECT_ROOT,
    extensionTestsPath: testsPath,
    extensionTestsEnv: { ...unset, ...cleanEnvironment(), ...launch.env },
    launchArgs: [launch.folder, ...createProfile(launch).flags, ...FLAGS],
  });
}
