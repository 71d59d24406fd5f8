// Journals are copied byte for byte, as their rows point into them by offset. A packed one is
// sent as it was before packing, so that each run reaches a teammate whole.

import { closeSync, futimesSync, openSync, writeSync } from "node:fs";
import { openForAppend } from "../files";
import { withJournal } from "../journal-file";
import { isRunId, journalPath, listRunIds } from "../journal-paths";
import { removeRuns } from "../remove-runs";
import { bytesIn } from "../store-space";
import type { Queries } from "./queries";

const PART_BYTES = 512 * 1024;
const PARTS_PER_READ = 8;

interface SharedJournal {
  id: string;
  /** The run that it belongs to: itself, unless it is a re-judge. */
  run: string;
  size: number;
  deleted: boolean;
  written: Date;
}

const JOURNALS = "SELECT id, run, size::float8, deleted, written FROM judgelens.journals";

/** Uploads what the team lacks of a run and its re-judges. Gives whether there was any. */
export async function pushRun(queries: Queries, store: string, run: string): Promise<boolean> {
  const known = await queries.query<SharedJournal>(`${JOURNALS} WHERE run = $1`, [run]);
  if (known.some(({ deleted }) => deleted)) return false;
  let pushed = false;
  for (const id of [run, ...listRunIds(store, run)]) {
    const path = pathOf(store, { id, run });
    let size = known.find((journal) => journal.id === id)?.size ?? 0;
    for (let lines; (lines = readPart(path, size)).length > 0; pushed = true) {
      const grown = await appendPart(queries, { id, run, size }, lines);
      if (grown === undefined) return pushed;
      size = grown;
    }
  }
  return pushed;
}

/** Gives the journal's size, which another process may have moved on. Undefined if it is deleted. */
async function appendPart(
  queries: Queries,
  { id, run, size }: Pick<SharedJournal, "id" | "run" | "size">,
  lines: Buffer,
): Promise<number | undefined> {
  const added = await queries.query(
    `WITH grown AS (
       INSERT INTO judgelens.journals AS journal (id, run, size) VALUES ($1, $2, $4)
       ON CONFLICT (id) DO UPDATE SET size = $4, written = now()
       WHERE journal.size = $3 AND NOT journal.deleted RETURNING id)
     INSERT INTO judgelens.journal_parts SELECT id, $3, $5 FROM grown RETURNING 1`,
    [id, run, size, size + lines.length, lines],
  );
  if (added.length > 0) return size + lines.length;
  const [now] = await queries.query<SharedJournal>(`${JOURNALS} WHERE id = $1`, [id]);
  return now?.deleted === false ? now.size : undefined;
}

/** Whole lines only. */
function readPart(path: string, start: number): Buffer {
  return withJournal(path, (journal) => journal.part(start, PART_BYTES)) ?? Buffer.alloc(0);
}

/** Copies what this machine lacks, and removes the runs that the team has deleted. */
export async function pullRuns(queries: Queries, store: string): Promise<void> {
  const all = await queries.query<SharedJournal>(`${JOURNALS} ORDER BY id`);
  // Ids become paths.
  const journals = all.filter(({ id, run }) => isRunId(id) && isRunId(run));
  const gone = new Set(journals.filter(({ deleted }) => deleted).map(({ run }) => run));
  const leaving = listRunIds(store).filter((runId) => gone.has(runId));
  if (leaving.length > 0) await removeRuns(store, leaving);
  for (const journal of journals) {
    if (!gone.has(journal.run)) await pullJournal(queries, store, journal);
  }
}

async function pullJournal(queries: Queries, store: string, journal: SharedJournal): Promise<void> {
  const path = pathOf(store, journal);
  // Only a whole journal is packed.
  while (bytesIn(path) < journal.size && !withJournal(path, ({ isPacked }) => isPacked)) {
    const parts = await queries.query<{ start: number; lines: Buffer }>(
      `SELECT start::float8, lines FROM judgelens.journal_parts AS part
       WHERE journal = $1 AND start + length(lines) > $2 ORDER BY part.start LIMIT $3`,
      [journal.id, bytesIn(path), PARTS_PER_READ],
    );
    if (parts.length === 0) return;
    closeSync(openForAppend(store, path));
    // By position, so that two processes that copy at once write the same bytes.
    const file = openSync(path, "r+");
    try {
      for (const { start, lines } of parts) {
        for (let done = 0; done < lines.length;) {
          done += writeSync(file, lines, done, lines.length - done, start + done);
        }
      }
      // Its age tells whether an unfinished run may still grow.
      futimesSync(file, journal.written, journal.written);
    } finally {
      closeSync(file);
    }
  }
}

/** The id stays, so that no teammate's copy brings the run back. */
export async function deleteRun(queries: Queries, run: string): Promise<void> {
  await queries.query(
    `INSERT INTO judgelens.journals (id, run, deleted) VALUES ($1, $1, true)
     ON CONFLICT (id) DO UPDATE SET deleted = true`,
    [run],
  );
  await queries.query("UPDATE judgelens.journals SET deleted = true WHERE run = $1", [run]);
  await queries.query(
    `DELETE FROM judgelens.journal_parts
     WHERE journal IN (SELECT id FROM judgelens.journals WHERE run = $1)`,
    [run],
  );
}

function pathOf(store: string, { id, run }: Pick<SharedJournal, "id" | "run">): string {
  return journalPath(store, { runId: id, parent: id === run ? undefined : run });
}
