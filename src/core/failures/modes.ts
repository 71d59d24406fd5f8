// The failure modes of one line of history, and the author's edits of them.

import { UserError } from "../errors";
import { excerpt, quoteAll } from "../text";

export interface FailureMode {
  /** It outlasts a rename. That of a mode which the writer named starts with `named:`. */
  id: string;
  name: string;
  definition: string;
  /** What an answer without this failure does. */
  statement?: string;
  /** The ids of the modes that were merged into it. */
  merged?: string[];
}

export interface FailureBook {
  /** How often the writer has named modes for this line. */
  namings: number;
  /** The writer's, and those of code's own that the author has renamed or merged. */
  modes: FailureMode[];
  /** The id of each sorted reason's mode, by the reason's key. */
  reasons: Record<string, string>;
}

export type ModeDraft = Pick<FailureMode, "name" | "definition" | "statement">;

export const EMPTY_BOOK: FailureBook = { namings: 0, modes: [], reasons: {} };

export const OTHER: FailureMode = {
  id: "other",
  name: "other",
  definition: "Fits none of the modes.",
};

export const LONGEST_NAME = 60;
const NAMED = "named:";

export function idsOf({ id, merged = [] }: FailureMode): string[] {
  return [id, ...merged];
}

/** Whether it takes the writer to tell which rows have it. */
export function isNamed(mode: FailureMode): boolean {
  return idsOf(mode).some((id) => id.startsWith(NAMED));
}

export function isSameName(one: string, other: string): boolean {
  return oneLine(one).toLowerCase() === oneLine(other).toLowerCase();
}

export function oneLine(text: string): string {
  return text
    .normalize("NFC")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** The drafts take the place of the writer's earlier modes, and no reason is sorted any more. */
export function withNamedModes(book: FailureBook, drafts: ModeDraft[]): FailureBook {
  const namings = book.namings + 1;
  const named = drafts.map((draft, index) => ({ id: `${NAMED}${namings}-${index + 1}`, ...draft }));
  const kept = book.modes.filter((mode) => !isNamed(mode));
  return { namings, modes: [...named, ...kept], reasons: {} };
}

/** `shown` are the modes that the author can name: the book's, and those that code has found. */
export function findMode(shown: FailureMode[], wanted: string): FailureMode {
  const mode =
    shown.find(({ id }) => id === wanted) ?? shown.find(({ name }) => isSameName(name, wanted));
  if (mode) return mode;
  if (isSameName(wanted, OTHER.name))
    throw new UserError('The group "other" holds what is left, and cannot be renamed or merged.');
  const known =
    shown.length > 0
      ? `The modes are ${quoteAll(shown.map(({ name }) => name))}.`
      : "Name the failures first.";
  throw new UserError(`No failure mode is called "${excerpt(wanted, LONGEST_NAME)}". ${known}`);
}

export type ModeEdit = { rename: string; to: string } | { merge: string; into: string };

export function withEdit(book: FailureBook, shown: FailureMode[], edit: ModeEdit): FailureBook {
  const [before, after] = "rename" in edit ? renamed(shown, edit) : merged(shown, edit);
  const kept = book.modes.filter(({ id }) => id === after.id || id !== before.id);
  const modes = kept.some(({ id }) => id === after.id)
    ? kept.map((mode) => (mode.id === after.id ? after : mode))
    : [...kept, after];
  return { ...book, modes };
}

type Replacement = [before: FailureMode, after: FailureMode];

function renamed(shown: FailureMode[], edit: { rename: string; to: string }): Replacement {
  const mode = findMode(shown, edit.rename);
  const name = oneLine(edit.to);
  if (name === "" || name.length > LONGEST_NAME)
    throw new UserError(`Give the failure mode a name of 1 to ${LONGEST_NAME} characters.`);
  if ([...shown, OTHER].some((other) => other !== mode && isSameName(other.name, name)))
    throw new UserError(`Another group is called "${name}". Choose another name, or merge them.`);
  return [mode, { ...mode, name }];
}

function merged(shown: FailureMode[], edit: { merge: string; into: string }): Replacement {
  const [from, into] = [findMode(shown, edit.merge), findMode(shown, edit.into)];
  if (from === into) throw new UserError(`"${from.name}" cannot be merged into itself.`);
  const statement = [into.statement ?? [], from.statement ?? []].flat().join("; and: ");
  return [
    from,
    {
      ...into,
      // The writer goes by the definition, so later rows of either kind must fit it.
      definition: `${into.definition} Or: ${from.definition}`,
      ...(statement && { statement }),
      merged: [...(into.merged ?? []), ...idsOf(from)],
    },
  ];
}
