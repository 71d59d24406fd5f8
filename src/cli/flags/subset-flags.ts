import { type Command, Option } from "commander";
import type { Shard } from "../../core/datasets/shard";
import type { Subset } from "../../core/datasets/subset";
import { UserError } from "../../core/errors";
import { countFromOne, shard as shardValue, tagList, wholeNumber } from "./values";

export const DEFAULT_SEED = 0;

export interface SubsetFlags {
  tag?: string[];
  sample?: number;
  seed?: number;
  limit?: number;
  shard?: Shard;
}

export function tagOption(): Option {
  return new Option("--tag <tags>", "only rows with any of these tags").argParser(tagList);
}

export function seedOption(): Option {
  const help = `another seed draws other rows (default: ${DEFAULT_SEED})`;
  return new Option("--seed <n>", help).argParser(wholeNumber);
}

export function shardOption(): Option {
  const help = "only part I of N, for judgelens merge to put together";
  return new Option("--shard <I/N>", help).argParser(shardValue);
}

export function addSubsetFlags(command: Command): Command {
  return command
    .addOption(tagOption())
    .option("--sample <n>", "only this many rows, drawn at random", countFromOne)
    .addOption(seedOption())
    .option("--limit <n>", "only the first rows", countFromOne);
}

export function subsetOf({
  tag: tags,
  sample,
  seed,
  limit,
  shard,
}: SubsetFlags): Subset | undefined {
  if (sample !== undefined) return { tags, sample, seed: seed ?? DEFAULT_SEED, limit, shard };
  if (seed !== undefined) throw new UserError("--seed chooses a sample: add --sample N.");
  return (tags ?? limit ?? shard) === undefined ? undefined : { tags, limit, shard };
}
