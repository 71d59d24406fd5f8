import * as vscode from "vscode";
import type { KeyNeed } from "../../app/connect";
import { showInfo } from "../messages";
import { addressProblem } from "./address";

/** Secrets cannot be listed, so the origins that have one are kept here. */
const ORIGINS = "keyOrigins";

/** API keys. Each is stored under the origin it was given for, and is found by that alone. */
export class Keys {
  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Asks for a key that is required and missing. Throws a `CancellationError` if none is given. */
  async get({ origin, required }: KeyNeed): Promise<string | undefined> {
    const stored = await this.context.secrets.get(secretName(origin));
    if (stored !== undefined || !required) return stored;
    const entered = await this.enter(origin);
    if (entered === undefined) throw new vscode.CancellationError();
    return entered;
  }

  async enter(origin: string): Promise<string | undefined> {
    const entered = await vscode.window.showInputBox({
      title: `API key for ${origin}`,
      prompt: `The key is kept in the editor's secret storage, and is sent only to ${origin}.`,
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        /^[!-~]+$/.test(text.trim()) ? undefined : "Paste the key alone, with no spaces in it.",
    });
    const key = entered?.trim();
    if (key === undefined) return undefined;
    await this.context.secrets.store(secretName(origin), key);
    await this.context.globalState.update(ORIGINS, [...new Set([...this.origins, origin])]);
    return key;
  }

  /** Lets the user set or remove a key. `suggested` is the origin of the judge in use. */
  async manage(suggested: string | undefined): Promise<void> {
    const stored = this.origins;
    const origins = new Set(suggested === undefined ? stored : [suggested, ...stored]);
    const choices = [
      ...[...origins].map((origin) => ({
        label: `$(key) ${stored.includes(origin) ? "Replace" : "Set"} the key for ${origin}`,
        act: () => this.enter(origin),
      })),
      { label: "$(add) Set a key for another server…", act: () => this.enterForAddress() },
      ...stored.map((origin) => ({
        label: `$(trash) Remove the key for ${origin}`,
        act: () => this.remove(origin),
      })),
    ];
    const choice = await vscode.window.showQuickPick(choices, { title: "JudgeLens: API keys" });
    await choice?.act();
  }

  private get origins(): string[] {
    return this.context.globalState.get<string[]>(ORIGINS, []);
  }

  private async enterForAddress(): Promise<void> {
    const address = await vscode.window.showInputBox({
      title: "The server that the key is for",
      placeHolder: "https://api.openai.com",
      ignoreFocusOut: true,
      validateInput: addressProblem,
    });
    if (address !== undefined) await this.enter(new URL(address).origin);
  }

  private async remove(origin: string): Promise<void> {
    await this.context.secrets.delete(secretName(origin));
    const others = this.origins.filter((other) => other !== origin);
    await this.context.globalState.update(ORIGINS, others);
    showInfo(`The key for ${origin} has been removed.`);
  }
}

function secretName(origin: string): string {
  return `key:${origin}`;
}
