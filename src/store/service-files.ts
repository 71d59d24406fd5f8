import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, UserError } from "../core/errors";
import { writeFailure } from "./files";

/** Makes a folder of the service's part of the store, which git ignores whole. */
export function serviceFolder(store: string, name: string): string {
  const folder = join(store, "service", "v1", name);
  const ignore = join(store, "service", ".gitignore");
  try {
    mkdirSync(folder, { recursive: true });
    if (!existsSync(ignore)) writeFileSync(ignore, "*\n");
  } catch (error) {
    throw writeFailure(folder, error);
  }
  return folder;
}

/** When it returns, the whole file is on the disk itself. Until then, the old one stands. */
export function writeDurably(path: string, value: unknown): void {
  const draft = `${path}.draft`;
  try {
    writeFileSync(draft, JSON.stringify(value), { flush: true });
    renameSync(draft, path);
    // Windows cannot open a folder.
    if (process.platform !== "win32") flushFolder(dirname(path));
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Undefined if there is no such file. */
export function readStored(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    const why = codeOf(error) ?? "it is not JSON";
    throw new UserError(`Cannot read ${path} (${why}). Mend or delete it.`);
  }
}

function flushFolder(path: string): void {
  const folder = openSync(path, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
