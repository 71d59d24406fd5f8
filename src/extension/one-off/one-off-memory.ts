import type * as vscode from "vscode";
import { type OneOff, oneOffs } from "./one-off";
import { Passage, type SavedPassage } from "./passage";

const KEY = "oneOffs.1";
/** The editor loads all of an extension's state when it starts, so long texts stay out of it. */
const MOST_CHARACTERS = 100_000;

interface SavedOneOff {
  uri: string;
  input: string;
  passages: [SavedPassage, SavedPassage?];
}

/** Lets a panel that is restored after a reload judge its text again. */
export async function saveOneOffs(state: vscode.Memento): Promise<void> {
  const saved = [...oneOffs]
    .map(([uri, { input, passages }]) => ({
      uri,
      input,
      passages: passages.map((one) => one.saved),
    }))
    .filter((oneOff) => JSON.stringify(oneOff).length <= MOST_CHARACTERS);
  await state.update(KEY, saved);
}

export function restoreOneOffs(state: vscode.Memento): void {
  for (const {
    uri,
    input,
    passages: [a, b],
  } of state.get<SavedOneOff[]>(KEY, [])) {
    const passages: OneOff["passages"] = b ? [new Passage(a), new Passage(b)] : [new Passage(a)];
    oneOffs.set(uri, { input, passages });
  }
}
