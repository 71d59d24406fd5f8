import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../core/errors";
import { namesIn } from "./files";
import { INDEX_NAME } from "./index-file";
import { CACHE_FOLDERS } from "./keyed-log";
import { REPEATS_FOLDER } from "./repeat-log";
import { SUMMARIES_FOLDER } from "./summaries-file";

/** The store's own, as `--store` may point at a folder that holds other things. */
const ALL_CACHES = [
  ...Object.values(CACHE_FOLDERS).flatMap(({ own, team }) => [own, team]),
  REPEATS_FOLDER,
];

/** In bytes. */
export interface StoreSize {
  runs: number;
  cache: number;
  index: number;
  total: number;
}

export function storeSize(store: string): StoreSize {
  const bytesOf = (names: string[]): number =>
    names.reduce((sum, name) => sum + bytesIn(join(store, name)), 0);
  const runs = bytesOf(["runs", "rejudges"]);
  const cache = bytesOf(ALL_CACHES);
  const index = bytesOf([INDEX_NAME, SUMMARIES_FOLDER]);
  return { runs, cache, index, total: runs + cache + index + bytesOf(["spending"]) };
}

export function rejudgeBytes(store: string, runId: string): number {
  return bytesIn(join(store, "rejudges", runId));
}

/** Of a file or a folder; 0 if there is none. */
export function bytesIn(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return namesIn(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
}

export function removeCache(store: string): void {
  for (const folder of ALL_CACHES) remove(join(store, folder));
}

export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    throw removeFailure(path, error);
  }
}

export function removeFailure(path: string, error: unknown): UserError {
  return new UserError(`Cannot delete ${path} (${messageOf(error)}). Make its folder writable.`);
}
