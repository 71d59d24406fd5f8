import { join } from "node:path";
import * as vscode from "vscode";
import type { Workspace } from "../../app/workspace";
import { loadEngine } from "../load-engine";
import { watchJournals } from "./journal-watch";

/** Finds the stores that hold a dataset's runs, and reports when a journal in one changes. */
export class Stores implements vscode.Disposable {
  private readonly known = new Map<string, Workspace>();
  private readonly watchers: vscode.Disposable[] = [];

  constructor(
    private readonly lastResort: vscode.Uri,
    private readonly onChange: (runId: string) => void,
  ) {}

  /** First the store that the editor writes, then the command line's if that is another. */
  async of(uri: vscode.Uri): Promise<[Workspace, ...Workspace[]]> {
    if (uri.scheme !== "file") {
      return [
        await this.at((vscode.workspace.workspaceFolders?.[0]?.uri ?? this.lastResort).fsPath),
      ];
    }
    const { Workspace } = await loadEngine();
    const theirs = await this.at(Workspace.around(uri.fsPath).root);
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    const ours = folder ? await this.at(folder.uri.fsPath) : theirs;
    return ours === theirs ? [ours] : [ours, theirs];
  }

  dispose(): void {
    for (const watcher of this.watchers) watcher.dispose();
  }

  private async at(root: string): Promise<Workspace> {
    const { Workspace } = await loadEngine();
    const known = this.known.get(root);
    if (known) return known;

    const store = new Workspace(root);
    this.known.set(root, store);
    this.watchers.push(await watchJournals(join(store.store, "runs"), this.onChange));
    return store;
  }
}
