import { readdir, stat } from "node:fs/promises";
import { join, parse } from "node:path";

const POLL_INTERVAL_MS = 1000;
/** Journals sort by age, and older ones are no longer written. Up to three other names sort last. */
const NEWEST_JOURNALS = 6;

export interface JournalListener {
  onGrown: (runId: string) => void;
  onGone: (runId: string) => void;
}

/**
 * Reports each run whose journal has grown and then come to rest, or is gone. It polls, as file
 * watchers miss what is written into folders that have only just been made, such as a new store.
 */
export async function watchJournals(
  folder: string,
  { onGrown, onGone }: JournalListener,
): Promise<{ dispose(): void }> {
  let names = await journalNames(folder);
  let sizes = await journalSizes(folder, names);
  const growing = new Set<string>();

  async function poll(): Promise<void> {
    const before = names;
    names = await journalNames(folder);
    const left = new Set(names);
    for (const name of before) if (!left.has(name)) onGone(parse(name).name);

    const now = await journalSizes(folder, names);
    for (const [runId, size] of now) {
      if (size !== sizes.get(runId)) growing.add(runId);
      else if (growing.delete(runId)) onGrown(runId);
    }
    sizes = now;
  }
  const timer = setInterval(() => void poll(), POLL_INTERVAL_MS);
  return { dispose: () => clearInterval(timer) };
}

/** Changes when a store gains or loses a run, or when a new run or a name or pin is written. */
export async function storeStamp(store: string): Promise<string> {
  const folder = join(store, "runs");
  const stats = await stat(folder).catch(() => undefined);
  return JSON.stringify([
    stats?.mtimeMs,
    ...(await journalSizes(folder, await journalNames(folder))),
  ]);
}

// There may be no store yet, and a journal may be deleted at any time.
async function journalNames(folder: string): Promise<string[]> {
  return (await readdir(folder).catch((): string[] => [])).sort();
}

async function journalSizes(
  folder: string,
  names: string[],
): Promise<Map<string, number | undefined>> {
  const sizes = new Map<string, number | undefined>();
  for (const name of names.slice(-NEWEST_JOURNALS)) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    sizes.set(parse(name).name, stats?.size);
  }
  return sizes;
}
