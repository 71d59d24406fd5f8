import { join } from "node:path";
import * as vscode from "vscode";
import { JudgedNames, Workspace } from "../../app";
import { nameOf, rootOf } from "../documents";
import { EditorWorkspace } from "../team/team-setting";
import { type JournalListener, watchJournals } from "./journal-watch";

interface OpenStore {
  store: Workspace;
  judged: JudgedNames;
  watcher: Promise<vscode.Disposable>;
  /** The URIs of the datasets for which it is watched. */
  users: Set<string>;
}

/** Finds the stores that hold a dataset's runs, and reports when a journal in one changes. */
export class Stores implements vscode.Disposable {
  private readonly known = new Map<string, OpenStore>();

  constructor(
    private readonly lastResort: vscode.Uri,
    private readonly listener: JournalListener,
  ) {}

  /** The store that the editor writes. */
  async forNewRuns(uri: vscode.Uri): Promise<Workspace> {
    return (await this.open(this.rootsOf(uri)[0], uri)).store;
  }

  /** The stores with runs of the dataset, and the name that it has in each. */
  async withRuns(uri: vscode.Uri): Promise<{ store: Workspace; name: string }[]> {
    const path = uri.scheme === "file" ? uri.fsPath : undefined;
    const found = [];
    for (const root of new Set(this.rootsOf(uri))) {
      const { store, judged } = await this.open(root, uri);
      const name = store.datasetName({ name: nameOf(uri), path });
      if (await judged.has(name)) found.push({ store, name });
    }
    return found;
  }

  async all(uri: vscode.Uri): Promise<Workspace[]> {
    const opened = [...new Set(this.rootsOf(uri))].map((root) => this.open(root, uri));
    return (await Promise.all(opened)).map(({ store }) => store);
  }

  /** Stops watching the stores that no other dataset needs. */
  release(uri: vscode.Uri): void {
    for (const [root, { users }] of this.known) {
      if (users.delete(uri.toString()) && users.size === 0) this.close(root);
    }
  }

  dispose(): void {
    for (const root of this.known.keys()) this.close(root);
  }

  /** First the editor's, then the command line's. */
  private rootsOf(uri: vscode.Uri): [string, ...string[]] {
    if (uri.scheme !== "file") {
      return [(vscode.workspace.workspaceFolders?.[0]?.uri ?? this.lastResort).fsPath];
    }
    const theirs = Workspace.around(uri.fsPath).root;
    return [rootOf(uri) ?? theirs, theirs];
  }

  private async open(root: string, user: vscode.Uri): Promise<OpenStore> {
    let opened = this.known.get(root);
    if (!opened) {
      const store = new EditorWorkspace(root);
      const watcher = watchJournals(join(store.store, "runs"), this.listener);
      opened = { store, judged: new JudgedNames(store), watcher, users: new Set() };
      this.known.set(root, opened);
    }
    opened.users.add(user.toString());
    await opened.watcher;
    return opened;
  }

  private close(root: string): void {
    void this.known.get(root)?.watcher.then((watcher) => void watcher.dispose());
    this.known.delete(root);
  }
}
