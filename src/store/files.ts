import { randomBytes } from "node:crypto";
import {
  closeSync,
  createReadStream,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, UserError } from "../core/errors";

export const NEWLINE = 0x0a;

/** Where a line lies in a file, in bytes. */
export type Extent = [offset: number, length: number];

/** Opens a file of the store for appending, and first makes the store if need be. */
export function openForAppend(store: string, path: string): number {
  try {
    try {
      return openSync(path, "a+");
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      mkdirSync(dirname(path), { recursive: true });
      ignoreInGit(store);
      return openSync(path, "a+");
    }
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Names the store's own folders alone, as `--store` may point at one that holds other things. */
function ignoreInGit(store: string): void {
  try {
    const ignored = "/.gitignore\n/cache/\n/runs/\n/rejudges/\n/spending/\n/index*\n";
    writeFileSync(join(store, ".gitignore"), ignored, { flag: "wx" });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

/** Appends with one write, so that processes never interleave. Gives the number of bytes. */
export function append(file: number, path: string, text: string): number {
  try {
    let written = writeSync(file, text);
    if (written === Buffer.byteLength(text)) return written;
    const bytes = Buffer.from(text);
    while (written < bytes.length) written += writeSync(file, bytes, written);
    return written;
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** For a file that is not written often enough to keep it open. */
export function appendOnce(store: string, path: string, text: string): void {
  const file = openForAppend(store, path);
  try {
    append(file, path, text);
  } finally {
    closeSync(file);
  }
}

export function writeFailure(path: string, error: unknown): UserError {
  const full = codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT";
  return new UserError(
    full
      ? `The disk is full, so ${path} cannot be written. Free some space and run again: finished rows are kept.`
      : `Cannot write ${path} (${messageOf(error)}). Make its folder writable, or choose another store.`,
  );
}

export function readExtent(file: number, [offset, length]: Extent): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
}

const scratch = Buffer.allocUnsafeSlow(16 * 1024);

/** From `offset` to the end, valid until the next call. A short rest takes one system call. */
export function readRest(file: number, offset: number): Buffer {
  const length = readSync(file, scratch, 0, scratch.length, offset);
  if (length < scratch.length) return scratch.subarray(0, length);
  return readExtent(file, [offset, Math.max(0, fstatSync(file).size - offset)]);
}

/** The complete lines of `bytes`, which start at `offset` in their file. */
export function* linesIn(bytes: Buffer, offset: number): Generator<[text: string, Extent]> {
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    if (end > start) yield [bytes.toString("utf8", start, end), [offset + start, end - start]];
    start = end + 1;
  }
}

/** Streams a file's complete lines. A last line without its end was torn, and is left out. */
export async function* streamLines(
  path: string,
  start = 0,
  /** The file, if it is already open. It is closed at the end. */
  fd?: number,
): AsyncGenerator<[text: string, Extent]> {
  let pending: Buffer[] = [];
  let offset = start;
  for await (const chunk of createReadStream(path, { start, fd }) as AsyncIterable<Buffer>) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const bytes = Buffer.concat([...pending, chunk.subarray(0, end)]);
      yield* linesIn(bytes, offset);
      offset += bytes.length;
      pending = [];
    }
    pending.push(chunk.subarray(end));
  }
}

/** Undefined if no complete line starts at `offset`. */
export function readLineAt(file: number, offset: number): Buffer | undefined {
  for (let length = 4096; ; length *= 4) {
    const bytes = readExtent(file, [offset, length]);
    const end = bytes.indexOf(NEWLINE);
    if (end >= 0) return bytes.subarray(0, end);
    if (bytes.length < length) return undefined;
  }
}

/** Undefined if the file has no complete line. */
export function readFirstLine(path: string): string | undefined {
  const file = openSync(path, "r");
  try {
    return readLineAt(file, 0)?.toString();
  } finally {
    closeSync(file);
  }
}

/** Undefined if there is no such file or folder. Any other failure is the user's to fix. */
export function readIfThere<Value>(
  path: string,
  read: (path: string) => Value,
  cure?: string,
): Value | undefined {
  try {
    return read(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new UserError(`Cannot read ${path} (${messageOf(error)}).${cure ? ` ${cure}` : ""}`);
  }
}

export function namesIn(folder: string): string[] {
  return readIfThere(folder, () => readdirSync(folder)) ?? [];
}

/** Beside `path`, so that it can be renamed over it. */
export function temporaryFor(path: string): string {
  return `${path}.${randomBytes(6).toString("hex")}.tmp`;
}

/** Windows refuses to rename over a file while a reader or a virus scanner has it open. */
export function isHeldOpen(error: unknown): boolean {
  return process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "");
}

const PAUSES_MS = [10, 40, 150, 400, 900];

/** Renames `temporary` over `path`, and waits a moment for whoever holds either open. */
export async function replaceFile(temporary: string, path: string): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      return renameSync(temporary, path);
    } catch (error) {
      if (!isHeldOpen(error)) throw error;
      await sleep(pause);
    }
  }
  renameSync(temporary, path);
}
