import * as vscode from "vscode";
import type { ShownFault } from "../protocol/messages";

/** Buttons by their titles. */
export type Offers = Record<string, () => Thenable<unknown>>;

export interface Fault extends Omit<ShownFault, "id" | "fixes"> {
  offers: Offers;
}

/** The window's last error, which the panel shows with the same buttons as its notification. */
class LastFault {
  private fault: Fault | undefined;
  private id = 0;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  get shown(): ShownFault | undefined {
    if (!this.fault) return undefined;
    const { offers, ...rest } = this.fault;
    return { ...rest, id: this.id, fixes: Object.keys(offers) };
  }

  set(fault: Fault | undefined): void {
    this.fault = fault;
    this.id++;
    this.changes.fire();
  }

  clear(): void {
    if (this.fault) this.set(undefined);
  }

  /** A button of an error that has been replaced since does nothing. */
  async fix(id: number, title: string): Promise<void> {
    if (id === this.id && this.fault) await take(this.fault.offers, title);
  }
}

export const lastFault = new LastFault();

export async function take(offers: Offers, title: string | undefined): Promise<void> {
  if (title !== undefined && Object.hasOwn(offers, title)) await offers[title]?.();
}

/** The user backed out of a question that the run cannot do without. `button` asks it again. */
export class Declined extends vscode.CancellationError {
  constructor(
    readonly why: string,
    readonly button: string,
  ) {
    super();
  }
}
