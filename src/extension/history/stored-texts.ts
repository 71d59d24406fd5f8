import { posix } from "node:path";
import * as vscode from "vscode";
import { type RunView, Workspace } from "../../app";
import { UserError } from "../../core/errors";
import type { RowSummary } from "../../core/runs/view";
import { loadEngine } from "../load-engine";

const SCHEME = "judgelens-run";

interface Diff {
  store: Workspace;
  base: RunView;
  next: RunView;
  /** The row whose outputs to compare; without one, the prompts are compared. */
  rowId?: string;
  /** A file that the prompts include, to compare in their place. */
  include?: string;
}

/** The runs of the diff that is opening, which saves reading their journals again. */
let opening: RunView[] = [];

/** Serves a run's prompt and outputs as read-only documents, which outlast a window reload. */
export function registerStoredTexts(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent({ query }) {
      const { openRun, outputOf } = await loadEngine();
      const place = new URLSearchParams(query);
      const [runId, rowId] = [place.get("run") ?? "", place.get("row")];
      const view =
        opening.find(({ header }) => header.runId === runId) ??
        (await openRun(new Workspace(place.get("root") ?? ""), runId));
      if (!view) throw new UserError(`The run ${runId} is no longer stored.`);
      if (rowId !== null) return (await outputOf(view, rowId)) ?? "";
      const [prompt, include] = [view.header.subject?.prompt, place.get("include")];
      return (include === null ? prompt?.text : prompt?.includes?.[include]) ?? "";
    },
  });
}

export async function showDiff({ store, base, next, rowId, include }: Diff): Promise<void> {
  const { earlierRow } = await loadEngine();
  const rowIn = (view: RunView): RowSummary | undefined => {
    if (rowId === undefined) return undefined;
    return view === next ? next.row(rowId) : earlierRow(base, next, rowId);
  };
  const nameIn = (view: RunView): string =>
    rowId === undefined
      ? posix.basename(include ?? view.header.subject?.prompt?.path ?? "prompt")
      : `Output of line ${rowIn(view)?.line ?? "?"}`;
  const uriOf = (view: RunView): vscode.Uri => {
    const place = new URLSearchParams({ root: store.root, run: view.header.runId });
    if (rowId !== undefined) place.set("row", rowIn(view)?.id ?? "");
    if (include !== undefined) place.set("include", include);
    // The editor wraps long lines in Markdown.
    const path = `/${nameIn(view)}${rowId === undefined ? "" : ".md"}`;
    return vscode.Uri.from({ scheme: SCHEME, path, query: place.toString() });
  };
  opening = [base, next];
  try {
    const title = `${nameIn(next)} (base ↔ new)`;
    const place = { viewColumn: besidePanel() };
    await vscode.commands.executeCommand("vscode.diff", uriOf(base), uriOf(next), title, place);
  } finally {
    opening = [];
  }
}

export function besidePanel(): vscode.ViewColumn {
  const free = vscode.window.tabGroups.all.find(
    ({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview),
  );
  return free?.viewColumn ?? vscode.ViewColumn.Beside;
}
