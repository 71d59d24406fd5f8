// One file for each image, named by the hash of its bytes. Journals refer to them.

import { closeSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REFERENCE, storedName } from "../core/images/image";
import {
  namesIn,
  openForAppend,
  readIfThere,
  streamLines,
  temporaryFor,
  writeFailure,
} from "./files";

/** Among the runs, which every store's `.gitignore` names, and which pruning the cache leaves. */
const FOLDER = join("runs", "images-v1");

function pathOf(store: string, url: string): string | undefined {
  const name = storedName(url);
  return name && join(store, FOLDER, name);
}

export function readImage(store: string, url: string): Buffer | undefined {
  const path = pathOf(store, url);
  return path === undefined ? undefined : readIfThere(path, () => readFileSync(path));
}

/** `read` is called only if the store lacks the image. */
export function keepImage(store: string, url: string, read: () => Uint8Array | undefined): void {
  const path = pathOf(store, url);
  const bytes = path === undefined || existsSync(path) ? undefined : read();
  if (!path || !bytes) return;
  const temporary = temporaryFor(path);
  closeSync(openForAppend(store, temporary));
  try {
    writeFileSync(temporary, bytes);
    renameSync(temporary, path);
  } catch (error) {
    // Another process may have stored it meanwhile.
    if (!existsSync(path)) throw writeFailure(path, error);
  }
}

export function mergeImages(store: string, others: string[]): void {
  for (const other of others) {
    for (const name of namesIn(join(other, FOLDER))) {
      keepImage(store, `image:${name}`, () => readImage(other, `image:${name}`));
    }
  }
}

/** The paths of the images that no journal refers to, apart from those of the `leaving` runs. */
export async function unusedImages(store: string, leaving: string[]): Promise<string[]> {
  const unused = new Set(
    namesIn(join(store, FOLDER)).filter((name) => storedName(`image:${name}`)),
  );
  const references = new RegExp(REFERENCE, "g");
  for (const journal of unused.size > 0 ? journalsIn(store, new Set(leaving)) : []) {
    for await (const [line] of streamLines(journal)) {
      // A packed journal lists its images in plain text.
      for (const [, name = ""] of line.matchAll(references)) unused.delete(name);
    }
    if (unused.size === 0) break;
  }
  return [...unused].map((name) => join(store, FOLDER, name));
}

/** Also those that this release cannot open. */
function journalsIn(store: string, leaving: Set<string>): string[] {
  const rejudged = namesIn(join(store, "rejudges")).filter(
    (runId) => !leaving.has(runId) && !runId.startsWith("."),
  );
  return ["runs", ...rejudged.map((runId) => join("rejudges", runId))].flatMap((folder) =>
    namesIn(join(store, folder))
      .filter((name) => name.endsWith(".jsonl") && !leaving.has(name.replace(/\.jsonl$/, "")))
      .map((name) => join(store, folder, name)),
  );
}
