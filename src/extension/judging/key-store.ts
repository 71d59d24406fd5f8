import type * as vscode from "vscode";

/** Secrets cannot be listed, so the origins that have one are kept here. */
const ORIGINS = "keyOrigins";
const APPROVALS = "keyApprovals";

/** The user lets the key that was given for `keyOrigin` go to `origin` too. */
export interface Approval {
  origin: string;
  keyOrigin: string;
}

/** API keys, each under the origin that it was given for, and the other origins that may have it. */
export class KeyStore {
  /** To read a secret is to ask the window, which a re-judge should not wait for. */
  private readonly known = new Map<string, Promise<string | undefined>>();

  constructor(private readonly context: vscode.ExtensionContext) {
    // It fires for a change in any window.
    context.subscriptions.push(context.secrets.onDidChange(() => this.known.clear()));
  }

  get origins(): string[] {
    return this.context.globalState.get<string[]>(ORIGINS, []);
  }

  get approvals(): Approval[] {
    return this.context.globalState.get<Approval[]>(APPROVALS, []);
  }

  read(origin: string): Promise<string | undefined> {
    let key = this.known.get(origin);
    if (!key) {
      key = Promise.resolve(this.context.secrets.get(secretName(origin)));
      this.known.set(origin, key);
      key.catch(() => this.known.delete(origin));
    }
    return key;
  }

  async write(origin: string, key: string): Promise<void> {
    await this.context.secrets.store(secretName(origin), key);
    this.known.delete(origin);
    await this.context.globalState.update(ORIGINS, [...new Set([...this.origins, origin])]);
  }

  async remove(origin: string): Promise<void> {
    await this.context.secrets.delete(secretName(origin));
    this.known.delete(origin);
    const others = this.origins.filter((other) => other !== origin);
    await this.context.globalState.update(ORIGINS, others);
    await this.setApprovals(this.approvals.filter(({ keyOrigin }) => keyOrigin !== origin));
  }

  isApproved(approval: Approval): boolean {
    return this.approvals.some((other) => isSame(other, approval));
  }

  async approve(approval: Approval): Promise<void> {
    if (!this.isApproved(approval)) await this.setApprovals([...this.approvals, approval]);
  }

  async revoke(approval: Approval): Promise<void> {
    await this.setApprovals(this.approvals.filter((other) => !isSame(other, approval)));
  }

  private async setApprovals(approvals: Approval[]): Promise<void> {
    await this.context.globalState.update(APPROVALS, approvals);
  }
}

function isSame(one: Approval, other: Approval): boolean {
  return one.origin === other.origin && one.keyOrigin === other.keyOrigin;
}

function secretName(origin: string): string {
  return `key:${origin}`;
}
