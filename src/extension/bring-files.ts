import { basename } from "node:path";
import * as vscode from "vscode";
import type { CarriedRename, FilesToBring, Move } from "../app";
import { UserError } from "../core/errors";
import { formatList } from "../core/runs/wording";
import { openDocument } from "./documents";
import { showInfo } from "./messages";

/** After a rename, offers to change the files that go by the old name. */
export function offerToBring(carried: CarriedRename, onBrought: () => void): void {
  const { edits, moves, blocked } = carried.files;
  const stays = blocked.map(
    ({ from, to }) => `${basename(from)} keeps its name, as ${basename(to)} exists.`,
  );
  if (edits.length + moves.length === 0) {
    if (stays.length > 0) showInfo(stays.join(" "));
    return;
  }
  showInfo([question(carried.files), ...stays].join(" "), {
    async "Update Files"() {
      const unsaved = edits.find(({ path }) => openDocument(vscode.Uri.file(path))?.isDirty);
      if (unsaved) {
        const again = { "Try Again": () => Promise.resolve(offerToBring(carried, onBrought)) };
        return showInfo(`${basename(unsaved.path)} has unsaved changes. Save it first.`, again);
      }
      await carried.bringFiles(moveInEditor);
      onBrought();
    },
  });
}

function question({ edits, moves }: FilesToBring): string {
  const names = (paths: string[]): string => formatList(paths.map((path) => basename(path)));
  const changes = [
    moves.length > 0 && `rename ${names(moves.map(({ from }) => from))} to match`,
    edits.length > 0 && `correct the paths in ${names(edits.map(({ path }) => path))}`,
  ];
  return `Should JudgeLens ${changes.filter(Boolean).join(", and ")}?`;
}

/** As an edit, so that open tabs, and all that follows a rename, follow these too. */
async function moveInEditor(moves: Move[]): Promise<void> {
  if (moves.length === 0) return;
  const edit = new vscode.WorkspaceEdit();
  for (const { from, to } of moves) edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new UserError("The files could not be renamed. Make their folder writable.");
  }
}
