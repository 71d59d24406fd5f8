import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { isSameUri, nameOf } from "../documents";
import { besidePanel } from "../history/stored-texts";
import { command } from "../messages";
import type { FileEdit } from "./apply-edit";

const SCHEME = "judgelens-proposal";
const GONE = "This proposal is no longer open. Open it again from the JudgeLens panel.\n";

interface Proposal extends FileEdit {
  /** Stands in the tab's title, for an edit that should not be accepted lightly. */
  note?: string;
  /** Usually `applyEdits`, after a check that the proposal still holds. */
  accept(): Promise<void>;
  discard(): Promise<void>;
}

/** Shows proposed edits in the diff editor, with Accept and Discard in its title bar. One for each file. */
export class ProposalDiffs implements vscode.Disposable {
  /** By the id in their documents' URIs. */
  private readonly open = new Map<string, Proposal>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query, fragment }) => {
        const proposal = this.open.get(query);
        if (!proposal) return GONE;
        return fragment === "after" ? proposal.after : (proposal.before ?? "");
      },
    }),
    command("judgelens.acceptProposal", (uri?: unknown) => this.answer(uri, "accept")),
    command("judgelens.discardProposal", (uri?: unknown) => this.answer(uri, "discard")),
  );

  constructor() {
    // The editor restores them after a reload, when their buttons would do nothing.
    void this.closeTabs();
  }

  async show(proposal: Proposal, preserveFocus = false): Promise<void> {
    await this.close(proposal.file);
    const query = randomUUID();
    this.open.set(query, proposal);
    const name = nameOf(proposal.file);
    const sides = ["before", "after"].map((fragment) =>
      vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query, fragment }),
    );
    const place = { viewColumn: besidePanel(), preview: false, preserveFocus };
    const title = `${name} (${proposal.note ?? "proposed"})`;
    await vscode.commands.executeCommand("vscode.diff", ...sides, title, place);
  }

  /** For a proposal that has been answered elsewhere, or replaced. */
  async close(file: vscode.Uri): Promise<void> {
    for (const [id, proposal] of this.open)
      if (isSameUri(proposal.file, file)) this.open.delete(id);
    await this.closeTabs();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async answer(clicked: unknown, how: "accept" | "discard"): Promise<void> {
    const uri =
      clicked instanceof vscode.Uri ? clicked : vscode.window.activeTextEditor?.document.uri;
    const proposal = this.open.get(uri?.query ?? "");
    await proposal?.[how]();
    await (proposal ? this.close(proposal.file) : this.closeTabs());
  }

  private async closeTabs(): Promise<void> {
    const { tabGroups } = vscode.window;
    const isOver = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputTextDiff &&
      input.modified.scheme === SCHEME &&
      !this.open.has(input.modified.query);
    const over = tabGroups.all.flatMap(({ tabs }) => tabs).filter(isOver);
    if (over.length > 0) await tabGroups.close(over, true);
  }
}
