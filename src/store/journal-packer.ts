import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { type FileHandle, open, rm } from "node:fs/promises";
import { REFERENCE } from "../core/images/image";
import type { RunHeader } from "../core/runs/run";
import { EarlierLines } from "./earlier-lines";
import { replaceFile, temporaryFor } from "./files";
import { JournalFile } from "./journal-file";
import { journalPath } from "./journal-paths";
import {
  blockBytes,
  BLOCKS_IN_MEMORY,
  BYTES,
  DIGEST_BYTES,
  ENTRY_BYTES,
  OFFSET_BYTES,
  PACKED_OPENING,
  PLAIN_OPENING,
  referenceText,
  splitLine,
} from "./packed-format";
import { storedHeaders } from "./stored-headers";

/** A row's detail unpacks one block, in about a millisecond. */
const BLOCK_BYTES = 256 * 1024;
/** To export a large run that was judged in random order is to unpack a block for each row. */
const SHUFFLED_BLOCK_BYTES = 32 * 1024;

const IMAGES = new RegExp(REFERENCE, "g");

/**
 * Replaces a finished journal with its packed form, and gives whether it did. A journal that
 * cannot be packed, as on a full disk, stays as it is.
 */
export async function packJournal(
  store: string,
  run: Pick<RunHeader, "runId" | "parent">,
): Promise<boolean> {
  const path = journalPath(store, run);
  const temporary = temporaryFor(path);
  try {
    const sources = await writePacked(store, run, temporary);
    // From here, whoever deletes a source sees the temporary file or the new journal, and waits.
    const needed = [path, ...sources.map((runId) => journalPath(store, { runId }))];
    if (!needed.every(existsSync)) return false;
    await replaceFile(temporary, path);
    return true;
  } catch {
    return false;
  } finally {
    await rm(temporary, { force: true }).catch(() => undefined);
  }
}

/** Gives the runs that the new file refers to. */
async function writePacked(
  store: string,
  run: Pick<RunHeader, "runId" | "parent">,
  temporary: string,
): Promise<string[]> {
  const journal = new JournalFile(journalPath(store, run));
  const earlier = new EarlierLines();
  let output: FileHandle | undefined;
  try {
    const [header] = run.parent === undefined ? storedHeaders(store, [run.runId]) : [];
    // A shard's journal may be handed to a merge by itself.
    if (header && !header.subset?.shard) earlier.load(store, header);

    const { firstLine, size } = journal;
    const isShuffled = header?.orderSeed !== undefined && size > BLOCKS_IN_MEMORY * BLOCK_BYTES;
    const blockSize = isShuffled ? SHUFFLED_BLOCK_BYTES : BLOCK_BYTES;
    output = await open(temporary, "wx");
    await output.appendFile(`${PACKED_OPENING}${firstLine.slice(PLAIN_OPENING.length)}\n`, BYTES);
    const sources = new Set<string>();
    for (let start = firstLine.length + 1; start < size;) {
      const text = journal.part(start, blockSize).toString(BYTES);
      if (text === "") throw new Error("A line is lost.");
      await output.appendFile(packBlock(text, start, earlier, sources));
      start += text.length;
    }
    // Or a power cut could leave an empty file in the journal's place.
    await output.datasync();
    return [...sources];
  } finally {
    journal.close();
    earlier.close();
    await output?.close();
  }
}

function packBlock(text: string, start: number, earlier: EarlierLines, used: Set<string>): Buffer {
  const lines = text.slice(0, -1).split("\n");
  const table = Buffer.allocUnsafe(lines.length * ENTRY_BYTES);
  const entries: string[] = [];
  let sources: Record<string, number> | undefined;
  let tableBytes = 0;
  let offset = 0;
  for (const line of lines) {
    const { stable, varying } = splitLine(line);
    const digest = hash("sha256", stable, "buffer");
    const found = earlier.find(digest);
    entries.push(found ? referenceText({ ...found, length: line.length, varying }) : line);
    if (found) {
      sources ??= {};
      sources[found.runId] = (sources[found.runId] ?? 0) + 1;
      used.add(found.runId);
    } else if (offset < 256 ** OFFSET_BYTES) {
      digest.copy(table, tableBytes, 0, DIGEST_BYTES);
      tableBytes = table.writeUIntLE(offset, tableBytes + DIGEST_BYTES, OFFSET_BYTES);
    }
    offset += line.length + 1;
  }
  const found = text.match(IMAGES);
  const head = {
    start,
    size: text.length,
    sources,
    images: found ? [...new Set(found)] : undefined,
  };
  return blockBytes(head, table.subarray(0, tableBytes), entries);
}
