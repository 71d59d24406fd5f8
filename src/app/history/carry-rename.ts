import { rename } from "node:fs/promises";
import { basename, dirname, posix } from "node:path";
import { messageOf, UserError } from "../../core/errors";
import type { HistoryLine } from "../../core/runs/line";
import { inTimeSlices } from "../../engine/time-slices";
import { linesOfReports } from "../../store/diagnostic-files";
import { linesOfBooks } from "../../store/failure-books";
import { addRename } from "../../store/renames-file";
import { readRowUses } from "../../store/row-uses-file";
import { storedHeaders } from "../../store/stored-headers";
import { findSuites, SUITE_ENDING } from "../plan/suite-files";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";
import { writeWhole } from "../workspace/write-files";
import { filesToBring, type FilesToBring, type Move } from "./files-to-bring";

export interface CarriedRename {
  /** The ids of the runs that now go by the new names. */
  runs: string[];
  /** What `bringFiles` would do. */
  files: FilesToBring;
  /** Looks at the files again, changes them, and gives what it did. An editor has its own `move`. */
  bringFiles(move?: (moves: Move[]) => Promise<void>): Promise<FilesToBring>;
}

/**
 * Lets datasets, prompts, suites or folders that have been renamed keep their runs, pins and reports.
 * It changes no file outside the store until `bringFiles` is called.
 */
export async function carryRename(
  workspace: Workspace,
  renamed: Move[],
  listSuites = (): Promise<string[]> => findSuites(workspace.root),
): Promise<CarriedRename> {
  async function plan(): Promise<FilesToBring> {
    const suites = (await listSuites()).filter((path) => SUITE_ENDING.test(path));
    return filesToBring(renamed, suites);
  }

  return {
    runs: await carryHistory(workspace, renamed),
    files: await plan(),
    async bringFiles(move = moveOnDisk) {
      const files = await plan();
      for (const { path, text } of files.edits) await writeWhole(path, [text]);
      await move(files.moves);
      await carryHistory(workspace, files.moves);
      return files;
    },
  };
}

/** The store records only the renames that bear on it. */
async function carryHistory(workspace: Workspace, moves: Move[]): Promise<string[]> {
  const { store } = workspace;
  const at = new Date().toISOString();
  const renames = moves
    .map(({ from, to }) => ({
      // Where letter case is ignored, the old path itself may lead to the new name.
      from: posix.join(workspace.nameOf(dirname(from)), basename(from)),
      to: workspace.nameOf(to),
      at,
    }))
    .filter(({ from, to }) => from !== to);
  const moving = (paths: (string | undefined)[]): typeof renames =>
    renames.filter(({ from }) =>
      paths.some((path) => path !== undefined && `${path}/`.startsWith(`${from}/`)),
    );
  const touching = ({ dataset, suite, subject }: HistoryLine): typeof renames =>
    moving([dataset, suite, subject?.prompt?.path]);

  await teamOf(workspace)?.pull();
  const needed = new Set([
    ...[...linesOfReports(store), ...linesOfBooks(store)].flatMap(touching),
    ...moving(readRowUses(store).map(({ prompt }) => prompt)),
  ]);
  const runs: string[] = [];
  for await (const header of inTimeSlices(storedHeaders(store))) {
    const found = touching(header);
    for (const one of found) needed.add(one);
    if (found.length > 0) runs.push(header.runId);
  }
  for (const one of renames) if (needed.has(one)) addRename(store, one);
  return runs;
}

async function moveOnDisk(moves: Move[]): Promise<void> {
  for (const { from, to } of moves) {
    await rename(from, to).catch((error: unknown) => {
      throw new UserError(
        `Cannot rename ${from} (${messageOf(error)}). Rename it to ${to} yourself.`,
      );
    });
  }
}
