// The lines of a journal, whether it is packed or not.

import { closeSync, fstatSync, openSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { codeOf } from "../core/errors";
import { type Extent, NEWLINE, readExtent, readLineAt, streamLines } from "./files";
import { deletedPath, isRunId } from "./journal-paths";
import {
  type Block,
  BLOCKS_IN_MEMORY,
  BYTES,
  type Entries,
  PACKED_OPENING,
  parseBlockHead,
  PLAIN_OPENING,
  readEntries,
  type Reference,
  withVarying,
} from "./packed-format";
import { RecentlyUsed } from "./recently-used";

/** Blocks are known by the stamp of their file, so neither of these can be out of date. */
const knownBlocks = new RecentlyUsed<string, Block[]>(32);
const knownEntries = new RecentlyUsed<Block, Entries>(BLOCKS_IN_MEMORY);

/** An open journal. It reads the same bytes even if another process packs it meanwhile. */
export class JournalFile {
  readonly file: number;
  readonly isPacked: boolean;
  private found: Block[] | undefined;
  private last: Block | undefined;
  private readonly others = new Map<string, JournalFile | undefined>();

  constructor(readonly path: string) {
    this.file = openSync(path, "r");
    try {
      this.isPacked =
        readExtent(this.file, [0, PACKED_OPENING.length]).toString() === PACKED_OPENING;
    } catch (error) {
      closeSync(this.file);
      throw error;
    }
  }

  /** Undefined if there is no such file. */
  static open(path: string): JournalFile | undefined {
    try {
      return new JournalFile(path);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      return undefined;
    }
  }

  close(): void {
    closeSync(this.file);
    for (const other of this.others.values()) other?.close();
  }

  /** Before packing. */
  get size(): number {
    if (!this.isPacked) return fstatSync(this.file).size;
    const last = this.blocks.at(-1);
    return last ? last.start + last.size : this.firstLine.length + 1;
  }

  /** As it was before packing. */
  get firstLine(): string {
    const line = readLineAt(this.file, 0)?.toString(BYTES) ?? "";
    return this.isPacked ? PLAIN_OPENING + line.slice(PACKED_OPENING.length) : line;
  }

  get blocks(): Block[] {
    if (!this.isPacked) return [];
    if (this.found) return this.found;
    const { ino, size, mtimeMs } = fstatSync(this.file);
    const stamp = [this.path, ino, size, mtimeMs].join();
    this.found = knownBlocks.get(stamp) ?? findBlocks(this.file, size);
    knownBlocks.set(stamp, this.found);
    return this.found;
  }

  /** How many of its lines each earlier run holds. */
  get sources(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const [runId, count] of this.blocks.flatMap(({ sources = {} }) => Object.entries(sources)))
      counts.set(runId, (counts.get(runId) ?? 0) + count);
    return counts;
  }

  /** One line. Throws if it cannot be read. */
  read(extent: Extent): string {
    if (!this.isPacked) return readExtent(this.file, extent).toString();
    const line = this.lineAt(extent[0]);
    if (line === undefined) throw new Error("a part of it, or of an earlier run, is missing");
    return decoded(line);
  }

  /** The bytes of whole lines from `start`, about `length` of them. It stops before a lost line. */
  part(start: number, length: number): Buffer {
    if (!this.isPacked) return this.plainPart(start, length);
    let text = "";
    while (text.length < length) {
      const offset = start + text.length;
      const line = offset === 0 ? this.firstLine : this.lineAt(offset);
      if (line === undefined) break;
      text += `${line}\n`;
    }
    return Buffer.from(text, BYTES);
  }

  /** Those of one block, each undefined if it is lost. */
  *linesOf(block: Block): Generator<[line: string | undefined, offset: number]> {
    const entries = this.entriesOf(block);
    if (!entries) yield [undefined, block.start];
    for (const [offset, entry] of entries ?? []) yield [this.resolve(entry, offset), offset];
  }

  private plainPart(start: number, least: number): Buffer {
    const unread = Math.max(0, this.size - start);
    for (let length = least; ; length *= 4) {
      const bytes = readExtent(this.file, [start, Math.min(length, unread)]);
      const end = bytes.lastIndexOf(NEWLINE) + 1;
      if (end > 0 || length >= unread) return bytes.subarray(0, end);
    }
  }

  private lineAt(offset: number): string | undefined {
    // A run that was deleted here may have come back from a team.
    if (!this.isPacked) return readLineAt(this.file, offset)?.toString(BYTES);
    const holds = ({ start, size }: Block): boolean => offset >= start && offset < start + size;
    const block = this.last && holds(this.last) ? this.last : this.blocks.find(holds);
    this.last = block;
    const entry = block && this.entriesOf(block)?.get(offset);
    return entry === undefined ? undefined : this.resolve(entry, offset);
  }

  private entriesOf(block: Block): Entries | undefined {
    const entries = knownEntries.get(block) ?? readEntries(this.file, block);
    if (entries) knownEntries.set(block, entries);
    return entries;
  }

  private resolve(entry: string | Reference, offset: number): string | undefined {
    if (typeof entry === "string") return entry;
    const source = this.source(entry.runId);
    if (!source) return this.replacement()?.lineAt(offset);
    const earlier = source.lineAt(entry.offset);
    const line = earlier === undefined ? undefined : withVarying(earlier, entry.varying);
    return line?.length === entry.length ? line : undefined;
  }

  private source(runId: string): JournalFile | undefined {
    if (!this.others.has(runId)) {
      const path = join(dirname(this.path), `${runId}.jsonl`);
      // Only an earlier run counts, so no file can lead a reader in a circle.
      const isEarlier = isRunId(runId) && runId < basename(this.path).slice(0, runId.length);
      const source = isEarlier && (JournalFile.open(path) ?? JournalFile.open(deletedPath(path)));
      this.others.set(runId, source || undefined);
    }
    return this.others.get(runId);
  }

  /** A source goes only after this journal has been packed again without it. */
  private replacement(): JournalFile | undefined {
    if (!this.others.has(this.path)) {
      const now = statSync(this.path, { throwIfNoEntry: false });
      const isReplaced = now && now.ino !== fstatSync(this.file).ino;
      this.others.set(this.path, isReplaced ? JournalFile.open(this.path) : undefined);
    }
    return this.others.get(this.path);
  }
}

/** Goes from head to head. After a damaged one, it tries each line until it finds the next. */
function findBlocks(file: number, fileSize: number): Block[] {
  const blocks: Block[] = [];
  let position = 0;
  for (let line; (line = readLineAt(file, position));) {
    position += line.length + 1;
    const head = parseBlockHead(line.toString());
    const length = head ? head.tableBytes + head.dataBytes + 1 : 0;
    if (!head || position + length > fileSize) continue;
    blocks.push({ ...head, position });
    position += length;
  }
  return blocks;
}

function decoded(line: string): string {
  return Buffer.from(line, BYTES).toString();
}

/** Undefined if there is no such journal. */
export function withJournal<Result>(
  path: string,
  use: (journal: JournalFile) => Result,
): Result | undefined {
  const journal = JournalFile.open(path);
  try {
    return journal && use(journal);
  } finally {
    journal?.close();
  }
}

export async function* journalLines(path: string, start: number): AsyncGenerator<[string, Extent]> {
  const journal = new JournalFile(path);
  // The stream closes the file.
  if (!journal.isPacked) {
    yield* streamLines(path, start, journal.file);
    return;
  }
  try {
    const { firstLine } = journal;
    if (start === 0) yield [decoded(firstLine), [0, firstLine.length]];
    let next = firstLine.length + 1;
    let isWhole = true;
    for (const block of journal.blocks) {
      for (const [line, offset] of journal.linesOf(block)) {
        if (line === undefined) continue;
        isWhole &&= offset === next;
        next = offset + line.length + 1;
        // A run that has lost rows must not read as complete.
        if (offset < start || (!isWhole && line.startsWith('{"type":"end"'))) continue;
        yield [decoded(line), [offset, line.length]];
      }
      await setImmediate();
    }
  } finally {
    journal.close();
  }
}
