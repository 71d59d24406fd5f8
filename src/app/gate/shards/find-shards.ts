import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../../core/errors";
import type { RunHeader } from "../../../core/runs/run";
import type { ShardRun } from "../../../core/runs/shard-faults";
import { type Extent, namesIn } from "../../../store/files";
import { journalPath, listRunIds } from "../../../store/journal-paths";
import { peekHeader, readHeader, readJournal } from "../../../store/journal-reader";

export interface StoredShard extends ShardRun {
  extents: Map<string, Extent>;
}

type Journal = Pick<ShardRun, "path" | "shard" | "header">;
type Wanted = Pick<RunHeader, "dataset" | "datasetFingerprint" | "experiment">;

/** As in `shards/shard-1/.judgelens`. */
const DEEPEST = 2;

/** The stores at or under a path. */
export function storesAt(path: string, depth = 0): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  if (["runs", "cache"].some((name) => existsSync(join(path, name)))) return [path];
  if (depth === DEEPEST) return [];
  return namesIn(path)
    .sort()
    .flatMap((name) => storesAt(join(path, name), depth + 1));
}

/** Each path is a journal, a store, or a folder of stores. */
export async function findShards(paths: string[], wanted: Wanted): Promise<StoredShard[]> {
  const journals: Journal[] = [];
  for (const path of paths) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) journals.push(await named(path));
    else journals.push(...storesAt(path).flatMap((store) => newestIn(store, wanted)));
  }
  const shards: StoredShard[] = [];
  for (const journal of journals) shards.push(await scan(journal));
  return shards.sort((first, second) => first.shard.index - second.shard.index);
}

async function named(path: string): Promise<Journal> {
  const header = await readHeader(path);
  if (!header) {
    throw new UserError(`${path} is not a run's journal. Name a store, or a file in its runs/.`);
  }
  const shard = header.subset?.shard;
  if (!shard) throw new UserError(`${path} is not a shard: it was run without --shard.`);
  return { path, header, shard };
}

/** A store may also hold earlier tries, and the shards of other suites. */
function newestIn(store: string, wanted: Wanted): Journal[] {
  const all = listRunIds(store).flatMap((runId): Journal[] => {
    const path = journalPath(store, { runId });
    const header = peekHeader(path);
    const shard = header?.subset?.shard;
    return shard ? [{ path, header, shard }] : [];
  });
  const ofDataset = all.filter(
    ({ header }) =>
      header.dataset === wanted.dataset || header.datasetFingerprint === wanted.datasetFingerprint,
  );
  // With none of this dataset, the others are taken, to be named as the wrong ones.
  const candidates =
    ofDataset.length > 0
      ? ofDataset.filter(({ header }) => header.experiment === wanted.experiment)
      : all;
  const count = candidates.at(-1)?.shard.count;
  const latest = candidates.filter(({ shard }) => shard.count === count);
  return [...new Map(latest.map((journal) => [journal.shard.index, journal])).values()];
}

async function scan(journal: Journal): Promise<StoredShard> {
  const run: StoredShard = { ...journal, end: undefined, ids: [], extents: new Map() };
  for await (const [line, extent] of readJournal(journal.path)) {
    if (line.type === "end") run.end = line;
    if (line.type !== "row") continue;
    run.ids.push(line.id);
    run.extents.set(line.id, extent);
  }
  return run;
}
