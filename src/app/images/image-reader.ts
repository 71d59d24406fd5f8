import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { codeOf, messageOf, UserError } from "../../core/errors";
import { type ReadImage, referenceTo, requireSmall } from "../../core/images/hold-image";
import { excerpt } from "../../core/text";
import { requireInside, rootAround } from "../workspace/paths";

/** A file may be written twice within one tick of its clock. */
const SETTLED_AFTER_MS = 2000;
const MOST_REMEMBERED = 50_000;

/** By path. The editor reads a dataset again after every edit. */
const references = new Map<string, { stamp: string; url: string }>();

/** Reads images by their paths from a file's folder. Text that has no file can name none. */
export function readerBeside(
  { path: start, root }: { path?: string; root?: string },
  owner: "dataset" | "prompt" = "dataset",
): ReadImage | undefined {
  if (start === undefined) return undefined;
  return (path) => {
    const name = excerpt(path, 200);
    try {
      const file = resolve(dirname(start), withoutScheme(path));
      requireInside((root ??= rootAround(dirname(start))), file, name);
      const url = referenceOf(file, name);
      return { url, file, bytes: () => bytesOf(file, name, url) };
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(
        codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR"
          ? `There is no file ${name}. Check its path, which starts at the ${owner}'s folder.`
          : `Cannot read ${name} (${codeOf(error) ?? messageOf(error)}). Check its path.`,
      );
    }
  };
}

/** promptfoo writes `file://` before a relative path too. */
function withoutScheme(path: string): string {
  return path.startsWith("file:///") ? fileURLToPath(path) : path.replace(/^file:\/\//, "");
}

export function stillHolds(file: string, url: string): boolean {
  try {
    return referenceOf(file, file) === url;
  } catch {
    return false;
  }
}

/** The reference to a file's bytes as they are now. */
function referenceOf(file: string, name: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new UserError(`${name} is not a file. Name an image.`);
  requireSmall(stats.size, name);
  const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
  const known = references.get(file);
  if (known?.stamp === stamp) return known.url;
  const url = referenceTo(readFileSync(file), name);
  if (references.size >= MOST_REMEMBERED) references.clear();
  if (Date.now() - stats.ctimeMs > SETTLED_AFTER_MS) references.set(file, { stamp, url });
  return url;
}

/** A reply to other bytes must not be cached under this reference. */
function bytesOf(file: string, name: string, url: string): Buffer {
  try {
    const bytes = readFileSync(file);
    if (referenceTo(bytes, name) === url) return bytes;
  } catch {
    // It is gone, or is being written.
  }
  throw new UserError(`${name} changed during the run. Run it again.`);
}
