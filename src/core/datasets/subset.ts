import { digest } from "../hash";
import { isInShard, type Shard } from "./shard";

/** Which rows to take: by tag, then a sample of those, then the first so many, then a shard. */
export interface Subset {
  /** A row needs any one of them, in any letter case. */
  tags?: string[];
  sample?: number;
  seed?: number;
  limit?: number;
  shard?: Shard;
}

interface Candidate {
  id: string;
  tags?: string[];
  unreadable?: boolean;
}

/** A shuffle that depends on the seed and on each row's identity, and not on the file's order. */
export function seededOrder<Row extends { id: string }>(rows: Row[], seed: number): Row[] {
  return rows
    .map((row) => ({ row, rank: parseInt(digest(`${seed}\n${row.id}`, 13), 16) }))
    .sort((first, second) => first.rank - second.rank)
    .map(({ row }) => row);
}

/** In file order. An unreadable row may have any tag, so no filter drops it unseen. */
export function chooseRows<Row extends Candidate>(rows: Row[], subset: Subset = {}): Row[] {
  const { tags = [], sample, seed = 0, limit, shard } = subset;
  let chosen = rows;
  if (tags.length > 0) {
    const wanted = new Set(tags.map((tag) => tag.toLowerCase()));
    chosen = chosen.filter(
      (row) => row.unreadable ?? row.tags?.some((tag) => wanted.has(tag.toLowerCase())),
    );
  }
  if (sample !== undefined) {
    const drawn = new Set(seededOrder(chosen, seed).slice(0, sample));
    chosen = chosen.filter((row) => drawn.has(row));
  }
  if (limit !== undefined) chosen = chosen.slice(0, limit);
  return shard ? chosen.filter(({ id }) => isInShard(id, shard)) : chosen;
}
