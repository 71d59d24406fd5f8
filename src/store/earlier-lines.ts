import { isSameLine } from "../core/runs/line";
import type { RunHeader } from "../core/runs/run";
import { readExtent } from "./files";
import { JournalFile, withJournal } from "./journal-file";
import { journalPath, listRunIds } from "./journal-paths";
import {
  type Block,
  BLOCKS_IN_MEMORY,
  DIGEST_BYTES,
  ENTRY_BYTES,
  OFFSET_BYTES,
  readBody,
} from "./packed-format";
import { RecentlyUsed } from "./recently-used";
import { storedHeaders } from "./stored-headers";

/** These bound the time and the memory of the search. A line that it misses is stored again. */
const HEADERS_READ = 500;
const RUNS_SEARCHED = 10;
const MOST_LINES = 300_000;
const LINES_PER_BLOCK_READ = 8;

interface Table {
  runId: string;
  journal: JournalFile;
  block: Block;
  entries: Buffer;
  isSound?: boolean;
}

/** The lines that the earlier runs of one line of history hold, by their digests. */
export class EarlierLines {
  private readonly journals: JournalFile[] = [];
  /** By the start of a digest: the number of its entry, among those of all tables. */
  private readonly numbers = new Map<number, number>();
  private readonly tables: Table[] = [];
  private readonly places: number[] = [];
  private readonly inReadersMemory = new RecentlyUsed<Table, true>(BLOCKS_IN_MEMORY / 2);
  private found = 0;
  private blocksRead = 0;

  load(store: string, header: RunHeader): void {
    const most = Math.min(MOST_LINES, 10_000 + RUNS_SEARCHED * header.rows);
    for (const runId of runsToSearch(store, header)) {
      const journal = JournalFile.open(journalPath(store, { runId }));
      if (!journal) continue;
      this.journals.push(journal);
      for (const block of journal.blocks) {
        if (this.places.length >= most) return;
        const entries = readExtent(journal.file, [block.position, block.tableBytes]);
        this.add({ runId, journal, block, entries });
      }
    }
  }

  find(digest: Buffer): { runId: string; offset: number } | undefined {
    const number = this.numbers.get(keyOf(digest, 0)) ?? -1;
    const [table, at] = [this.tables[number], this.places[number]];
    if (!table || at === undefined) return undefined;
    const { runId, journal, block, entries } = table;
    if (digest.compare(entries, at, at + DIGEST_BYTES, 0, DIGEST_BYTES) !== 0) return undefined;
    table.isSound ??= readBody(journal.file, block) !== undefined;
    if (!table.isSound || !this.staysQuick(table)) return undefined;
    return { runId, offset: block.start + entries.readUIntLE(at + DIGEST_BYTES, OFFSET_BYTES) };
  }

  close(): void {
    for (const journal of this.journals) journal.close();
  }

  private add(table: Table): void {
    for (let at = 0; at + ENTRY_BYTES <= table.entries.length; at += ENTRY_BYTES) {
      const key = keyOf(table.entries, at);
      if (this.numbers.has(key)) continue;
      this.numbers.set(key, this.places.push(at) - 1);
      this.tables.push(table);
    }
  }

  /** A large run in another order would make its reader unpack a whole block for each row. */
  private staysQuick(table: Table): boolean {
    if (!this.inReadersMemory.has(table)) {
      if (this.blocksRead >= 1000 + this.found / LINES_PER_BLOCK_READ) return false;
      this.blocksRead++;
    }
    this.inReadersMemory.set(table, true);
    this.found++;
    return true;
  }
}

/** Small enough to need no memory of its own. */
function keyOf(bytes: Buffer, at: number): number {
  return bytes.readInt32LE(at) >> 1;
}

/** The latest runs, each followed by those that it refers to. */
function runsToSearch(store: string, header: RunHeader): Set<string> {
  const earlier = listRunIds(store).filter((runId) => runId < header.runId);
  const runIds = new Set<string>();
  let searched = 0;
  for (const other of storedHeaders(store, earlier.slice(-HEADERS_READ).reverse())) {
    if (!isSameLine(other, header)) continue;
    runIds.add(other.runId);
    const sources = withJournal(journalPath(store, other), (journal) => journal.sources);
    for (const runId of sources?.keys() ?? []) runIds.add(runId);
    if (++searched === RUNS_SEARCHED) break;
  }
  return runIds;
}
