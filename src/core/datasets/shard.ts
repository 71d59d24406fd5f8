import { digest } from "../hash";

/** One of `count` parts of a run, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** By identity alone, so a row keeps its shard, and its shard's cache, as the dataset changes. */
export function isInShard(id: string, { index, count }: Shard): boolean {
  return parseInt(digest(`shard\n${id}`, 13), 16) % count === index - 1;
}

export function shardName({ index, count }: Shard): string {
  return `${index}/${count}`;
}
