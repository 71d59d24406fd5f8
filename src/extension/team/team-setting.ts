import * as vscode from "vscode";
import { DatabaseAddress, Workspace } from "../../app";
import { messageOf } from "../../core/errors";
import { digest } from "../../core/hash";
import { showError } from "../messages";

/** The database of each workspace folder that has one, by the folder's path. */
const databases = new Map<string, DatabaseAddress>();

/** A store whose database follows the setting. */
export class EditorWorkspace extends Workspace {
  override get database(): DatabaseAddress | undefined {
    return databases.get(this.root);
  }
}

export function sharedStores(): Workspace[] {
  return Array.from(databases.keys(), (root) => new EditorWorkspace(root));
}

/** Reads `judgelens.store`. An address from a workspace file is used only with the user's consent. */
export class TeamSetting {
  /** Each is asked about once in a window. */
  private readonly asked = new Set<string>();

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** What needs no question is in force when this returns. */
  async apply(askAgain = false): Promise<void> {
    databases.clear();
    if (askAgain) this.asked.clear();
    if (!vscode.workspace.isTrusted) return;
    await Promise.all((vscode.workspace.workspaceFolders ?? []).map((one) => this.applyTo(one)));
  }

  /** It is kept for this address alone. An empty one is removed. */
  async keepPassword({ label }: DatabaseAddress, password: string): Promise<void> {
    const { secrets } = this.context;
    await (password
      ? secrets.store(secretName(label), password)
      : secrets.delete(secretName(label)));
  }

  private async applyTo(folder: vscode.WorkspaceFolder): Promise<void> {
    const settings = vscode.workspace.getConfiguration("judgelens", folder);
    const text = settings.get<unknown>("store");
    if (typeof text !== "string" || text.trim() === "") return;
    const address = this.addressIn(text);
    if (!address) return;

    const { workspaceValue, workspaceFolderValue } = settings.inspect("store") ?? {};
    // Of the whole text, so that a file cannot weaken the TLS of an address that was allowed.
    const consent = `storeConsent:${digest(`${folder.uri.toString()}\n${text}`, 32)}`;
    const isFromFile = (workspaceFolderValue ?? workspaceValue) !== undefined;
    if (!isFromFile || this.context.globalState.get(consent) === true) {
      databases.set(folder.uri.fsPath, address);
    } else if (!this.asked.has(consent)) {
      this.asked.add(consent);
      if (!(await agreesTo(address, folder))) return;
      await this.context.globalState.update(consent, true);
      // The setting may have changed while the question was open.
      await this.applyTo(folder);
    }
  }

  private addressIn(text: string): DatabaseAddress | undefined {
    try {
      const address: DatabaseAddress = new DatabaseAddress(text, async () =>
        this.context.secrets.get(secretName(address.label)),
      );
      return address;
    } catch (error) {
      showError(`The setting judgelens.store is not used. ${messageOf(error)}`);
      return undefined;
    }
  }
}

async function agreesTo(
  { label }: DatabaseAddress,
  { name }: vscode.WorkspaceFolder,
): Promise<boolean> {
  const detail =
    `The settings of "${name}" name this database. JudgeLens would send it the rows, prompts and ` +
    "replies of your runs, and your password for it or PGPASSWORD.";
  const question = `Share runs with ${label}?`;
  const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, "Share");
  return answer !== undefined;
}

function secretName(label: string): string {
  return `store:${label}`;
}
