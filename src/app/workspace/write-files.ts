import { randomBytes } from "node:crypto";
import { accessSync, constants, createWriteStream, mkdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, messageOf, UserError } from "../../core/errors";
import { isHeldOpen, replaceFile } from "../../store/files";

/** Makes the file's folder, and throws a `UserError` if the file could not be written there. */
export function prepareToWrite(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    accessSync(dirname(path), constants.W_OK);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UserError(`${path} is a folder. Name a file.`);
    }
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Its ending keeps a report from replacing a dataset, a suite or a baseline. */
export function prepareReportFile(path: string, ...endings: string[]): void {
  if (!endings.includes(extname(path).toLowerCase())) {
    throw new UserError(
      `Cannot write this report to ${path}. End its name in ${endings.join(" or ")}.`,
    );
  }
  prepareToWrite(path);
}

export function isHtmlFile(path: string): boolean {
  return extname(path).toLowerCase() === ".html";
}

/** Streams into a temporary file and renames it, so that a failure leaves `path` as it was. */
export async function writeWhole(
  path: string,
  chunks: AsyncIterable<string> | (string | Uint8Array)[],
): Promise<void> {
  const temporary = join(dirname(path), `.judgelens-${randomBytes(6).toString("hex")}.tmp`);
  try {
    await pipeline(chunks, createWriteStream(temporary, { flags: "wx" }));
    await replaceFile(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw writeFailure(path, error);
  }
}

/** Sees through links, and through letter case where the file system ignores it. */
export function isSameFile(first: string, second: string): boolean {
  try {
    const one = statSync(first, { bigint: true });
    const other = statSync(second, { bigint: true });
    return one.dev === other.dev && one.ino === other.ino;
  } catch {
    return false;
  }
}

function writeFailure(path: string, error: unknown): unknown {
  if (codeOf(error) === undefined) return error;
  const cure = isHeldOpen(error) ? "Close it, or choose another place." : "Choose another place.";
  return new UserError(`Cannot write ${path} (${messageOf(error)}). ${cure}`);
}
