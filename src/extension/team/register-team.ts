import * as vscode from "vscode";
import type { Workspace } from "../../app";
import { UserError } from "../../core/errors";
import { loadEngine } from "../load-engine";
import { command, logFailure, showInfo, showWarning } from "../messages";
import { sharedStores, TeamSetting } from "./team-setting";

const PULL_EVERY_MS = 15_000;
/** Every save would otherwise repeat a warning while the database is down. */
const REPEAT_AFTER_MS = 5 * 60_000;

const toldAt = new Map<string, number>();

/** Keeps shared stores up to date. The side bar and the lenses see the files change. */
export function registerTeam(context: vscode.ExtensionContext): vscode.Disposable {
  const setting = new TeamSetting(context);
  const apply = (): void =>
    void Promise.all([setting.apply().then(pull), listen()]).catch(logFailure);

  async function chooseStore(): Promise<Workspace> {
    if (sharedStores().length === 0) await setting.apply(true);
    const items = sharedStores().map((store) => ({ label: store.root, store }));
    if (items.length === 0) {
      throw new UserError(
        "No team store is in use. In a trusted folder, set judgelens.store to postgres://USER@HOST/DATABASE.",
      );
    }
    await listen();
    const item = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items);
    if (!item) throw new vscode.CancellationError();
    return item.store;
  }

  async function setPassword(): Promise<void> {
    const store = await chooseStore();
    const { database } = store;
    const password = await vscode.window.showInputBox({
      title: `Password for ${database?.label ?? ""}`,
      prompt: "It is kept in the editor's secret storage. Leave it empty to remove it.",
      password: true,
      ignoreFocusOut: true,
    });
    if (password === undefined || !database) return;
    await setting.keepPassword(database, password);
    if (password === "") return showInfo("The password is removed.");
    const isUp = await (await loadEngine()).teamOf(store)?.check();
    if (isUp) showInfo(`Connected to ${database.label}.`);
    await pull();
  }

  async function push(): Promise<void> {
    const store = await chooseStore();
    const { message } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Uploading to the team store" },
      async () => (await loadEngine()).pushToTeam(store),
    );
    showInfo(message);
  }

  apply();
  const timer = setInterval(() => {
    if (vscode.window.state.focused) pull().catch(logFailure);
  }, PULL_EVERY_MS);
  return vscode.Disposable.from(
    { dispose: () => clearInterval(timer) },
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("judgelens.store")) apply();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(apply),
    vscode.workspace.onDidGrantWorkspaceTrust(apply),
    command("judgelens.pushRuns", push),
    command("judgelens.setStorePassword", setPassword),
  );
}

async function pull(): Promise<void> {
  await listen();
  for (const store of sharedStores()) await (await loadEngine()).teamOf(store)?.pull();
}

/** Without a team store, the engine is left unloaded. */
async function listen(): Promise<void> {
  if (sharedStores().length === 0) return;
  const { onTeamNotice, NOT_UPLOADED } = await loadEngine();
  const run = (id: string) => () => vscode.commands.executeCommand(`judgelens.${id}`);
  onTeamNotice((notice) => {
    if (Date.now() - (toldAt.get(notice) ?? 0) < REPEAT_AFTER_MS) return;
    toldAt.set(notice, Date.now());
    if (notice === NOT_UPLOADED) showWarning(notice, { Upload: run("pushRuns") });
    else if (!notice.includes("password")) showWarning(notice, {});
    else showWarning(notice, { "Set Password": run("setStorePassword") });
  });
}
