// What can be asked of a run's failure modes, and done to them, without a call.

import { pairRows } from "../../core/compare/pair-rows";
import type { FailedRow } from "../../core/failures/failed-row";
import {
  type FailureCount,
  type FailureGroup,
  groupRows,
  largestFirst,
  modesFor,
  sizeOf,
} from "../../core/failures/groups";
import { EMPTY_BOOK, type FailureBook, type ModeEdit, withEdit } from "../../core/failures/modes";
import type { FailureChanges, RunFailures } from "../../core/failures/report";
import { readBook, updateBook } from "../../store/failure-books";
import { comparedRun } from "../history/compare-runs";
import type { RunView } from "../run/run-view";
import { failedRowsOf, type FailuresOf, lineOfRun } from "./failed-rows";

export async function bookOf({ workspace, run }: FailuresOf): Promise<FailureBook | undefined> {
  return readBook(workspace.store, await lineOfRun(workspace, run));
}

export async function failuresOf(of: FailuresOf): Promise<RunFailures> {
  const { run, present = run } = of;
  const { rows, edited } = await failedRowsOf(of);
  const kept = await bookOf(of);
  const book = kept ?? EMPTY_BOOK;
  const { groups, unsorted, sample } = groupRows(rows, book, modesFor(rows, book));
  return {
    runId: run.header.runId,
    named: kept !== undefined,
    failed: rows.length + edited.length,
    errors: present.overview().summary.errors,
    modes: largestFirst(groups, sizeOf),
    unsorted,
    edited,
    sample,
  };
}

/** Both runs go by the new run's modes. Undefined where its line of history has none. */
export async function failureChanges(
  base: RunView,
  of: FailuresOf,
): Promise<FailureChanges | undefined> {
  const book = await bookOf(of);
  if (!book) return undefined;
  const { workspace, run, present = run, isEdited } = of;
  const pairs = pairRows(comparedRun(base), comparedRun(present)).pairs.filter(
    ({ next }) => !isEdited?.(next),
  );
  const newIds = new Map(pairs.map((pair) => [pair.base.id, pair.next.id]));
  const paired = new Set(newIds.values());
  const old = (await failedRowsOf({ workspace, run: base })).rows.filter(({ id }) =>
    newIds.has(id),
  );
  const now = (await failedRowsOf(of)).rows.filter(({ id }) => paired.has(id));

  const modes = modesFor([...old, ...now], book);
  const group = (rows: FailedRow[]): ReturnType<typeof groupRows> => groupRows(rows, book, modes);
  const [before, after] = [group(old), group(now)];
  const changes = after.groups.map((next, index) => {
    const earlier = countOf(before.groups[index] as FailureGroup);
    const { id, name, definition } = next;
    const rows = earlier.rows.flatMap((row) => newIds.get(row) ?? []);
    return { id, name, definition, before: { ...earlier, rows }, after: countOf(next) };
  });
  const size = (change: (typeof changes)[number]): number =>
    sizeOf(change.before) + sizeOf(change.after);
  return {
    paired: pairs.length,
    modes: largestFirst(changes, size).filter((change) => size(change) > 0),
    unsorted: { before: before.unsorted.length, after: after.unsorted.length },
  };
}

function countOf({ rows, exact, estimate }: FailureCount): FailureCount {
  return { rows, exact, estimate };
}

/** Makes all the edits in turn, or throws a `UserError` and makes none. */
export async function editFailureModes(of: FailuresOf, edits: ModeEdit[]): Promise<void> {
  const { workspace, run } = of;
  const { rows } = await failedRowsOf(of);
  await updateBook(workspace.store, await lineOfRun(workspace, run), (book) =>
    edits.reduce((edited, edit) => withEdit(edited, modesFor(rows, edited), edit), book),
  );
}
