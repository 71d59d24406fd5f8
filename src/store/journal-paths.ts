import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { RunHeader } from "../core/runs/run";
import { namesIn } from "./files";

const EXTENSION = ".jsonl";
const RUN_ID = /^\d{8}-\d{6}-\d{3}[0-9a-f]{4}$/;

let lastStart = 0;

/** Ids sort by the time of their run, even for runs started within one millisecond. */
export function newRunId(): string {
  lastStart = Math.max(Date.now(), lastStart + 1);
  const stamp = new Date(lastStart).toISOString().replace(/[-:Z]/g, "").replace(/[T.]/g, "-");
  return stamp + randomBytes(2).toString("hex");
}

export function isRunId(text: string): boolean {
  return RUN_ID.test(text);
}

function folderOf(store: string, parent: string | undefined): string {
  return parent === undefined ? join(store, "runs") : join(store, "rejudges", parent);
}

export function journalPath(store: string, run: Pick<RunHeader, "runId" | "parent">): string {
  return join(folderOf(store, run.parent), run.runId + EXTENSION);
}

/** Where a deleted journal waits while later runs still refer to its lines. */
export function deletedPath(journal: string): string {
  return `${journal}.deleted`;
}

/** The store's runs, or the re-judges of one of them, oldest first. */
export function listRunIds(store: string, parent?: string): string[] {
  return namesIn(folderOf(store, parent))
    .filter((name) => name.endsWith(EXTENSION))
    .map((name) => name.slice(0, -EXTENSION.length))
    .filter(isRunId)
    .sort();
}
