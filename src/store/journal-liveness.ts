import { statSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "../core/errors";
import { digest } from "../core/hash";
import type { RunHeader, Writer } from "../core/runs/run";
import { journalPath, listRunIds } from "./journal-paths";
import { readJournal } from "./journal-reader";

/** Process ids are used again, so one that lives proves nothing about a journal left for a day. */
const QUIET_HERE_MS = 24 * 3_600_000;
const QUIET_ELSEWHERE_MS = 10 * 60_000;

export function thisWriter(): Writer {
  return { host: digest(hostname(), 8), pid: process.pid };
}

/** Whether a journal without an end may still grow. Another machine's process cannot be asked. */
export function mayGrow(path: string, writer: Writer | undefined): boolean {
  const quietMs = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  if (writer?.host !== thisWriter().host) return quietMs < QUIET_ELSEWHERE_MS;
  return quietMs < QUIET_HERE_MS && isAlive(writer.pid);
}

export async function isBeingRejudged(store: string, parent: string): Promise<boolean> {
  for (const runId of listRunIds(store, parent)) {
    const path = journalPath(store, { runId, parent });
    let open: RunHeader | undefined;
    for await (const [line] of readJournal(path)) {
      if (line.type === "run") open = line;
      if (line.type === "end") open = undefined;
    }
    if (open && mayGrow(path, open.writer)) return true;
  }
  return false;
}

export function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
