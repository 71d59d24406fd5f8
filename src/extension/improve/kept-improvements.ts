import * as vscode from "vscode";
import type { Focus, ImprovementReport } from "../../core/improve/report";
import { renamedUri } from "../documents";

/** It names the version of the value's shape. */
const KEY = "improvement:v1:";

/** A digest of each thing beside the prompt that a verdict rests on. */
export interface ImprovementBasis {
  suite: string | undefined;
  rows: string | undefined;
}

export interface Grounds {
  /** The suite's URI. */
  suite: string;
  basis: ImprovementBasis;
  /** A digest of each other file that the prompt is made from, by its path. */
  includes: Record<string, string>;
}

/** How the last search for a better prompt ended. It outlasts the window. */
export interface KeptImprovement extends Grounds {
  report: ImprovementReport;
  focus: Focus | undefined;
}

export function keptImprovement(
  state: vscode.Memento,
  prompt: vscode.Uri,
): KeptImprovement | undefined {
  return state.get(KEY + prompt.toString());
}

export function keepImprovement(
  state: vscode.Memento,
  prompt: vscode.Uri,
  kept: KeptImprovement | undefined,
): Thenable<void> {
  return state.update(KEY + prompt.toString(), kept);
}

export async function renameImprovements(
  state: vscode.Memento,
  renames: vscode.FileRenameEvent["files"],
): Promise<void> {
  const moves = state.keys().flatMap((key) => {
    if (!key.startsWith(KEY)) return [];
    const from = vscode.Uri.parse(key.slice(KEY.length));
    const to = renamedUri(from, renames);
    if (!to) return [];
    const kept = keptImprovement(state, from);
    return [keepImprovement(state, to, kept), keepImprovement(state, from, undefined)];
  });
  await Promise.all(moves);
}
