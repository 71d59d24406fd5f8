import type * as vscode from "vscode";
import { nameOf, revealLine } from "../documents";
import { showInfo } from "../messages";
import { candidateAt } from "./one-off";

/** Goes to the text that a one-off judged. */
export async function revealPassage(oneOff: vscode.Uri): Promise<void> {
  const passage = candidateAt(oneOff);
  if (!passage || !(await passage.open())) {
    return showInfo(`${nameOf(passage?.uri ?? oneOff)} has been closed or deleted.`);
  }
  await passage.read();
  await revealLine(passage.uri, passage.line, true);
}
