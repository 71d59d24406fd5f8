import { cpSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../scratch";

/** A quiet window: nothing opens, moves or goes online by itself. */
const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "explorer.compactFolders": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.simpleDialog.enable": true,
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "window.autoDetectColorScheme": false,
  "window.dialogStyle": "custom",
  "window.menuStyle": "custom",
  "window.titleBarStyle": "custom",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

/** What an editor is started with. */
export interface Launch {
  /** A folder, or the `.code-workspace` file that lists several. */
  folder: string;
  /** Laid over settings that keep the window quiet. */
  settings?: Record<string, unknown>;
  /** False opens the folder in Restricted Mode. */
  trusted?: boolean;
  viewport?: { width: number; height: number };
  /** Added to an environment that holds no provider key and no proxy. */
  env?: Record<string, string>;
  /** A packaged extension to install. Without one, the project loads as under development. */
  vsix?: string;
  /** The folder of one more extension to install. */
  otherExtension?: string;
}

export const DEFAULT_VIEWPORT = { width: 1440, height: 900 };

/** A throwaway user profile, with the flags that VS Code and code-server both take. */
export function createProfile({ settings, trusted = true, otherExtension }: Launch) {
  const home = scratchFolder({
    "data/User/settings.json": JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2),
  });
  if (otherExtension)
    cpSync(otherExtension, join(home, "extensions", "other"), { recursive: true });
  const flags = [
    `--user-data-dir=${join(home, "data")}`,
    `--extensions-dir=${join(home, "extensions")}`,
    ...(trusted ? ["--disable-workspace-trust"] : []),
  ];
  return { home, flags };
}
