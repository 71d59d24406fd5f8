import type { Mapping } from "../../core/datasets/mapping";
import { shardName } from "../../core/datasets/shard";
import type { Subset } from "../../core/datasets/subset";
import { describeMapping, type RunReading } from "../../core/runs/run-wording";
import { formatCount, plural } from "../../core/runs/wording";
import { DEFAULT_SEED } from "../flags/subset-flags";

/** A line for the mapping and one for the subset, where there is something to say. */
export function describeReading(
  mapping: Mapping,
  subset: Subset | undefined,
  run?: RunReading,
): string[] {
  return [describeMapping(mapping, run), subset && describeSubset(subset)].filter(
    (line) => line !== undefined,
  );
}

function describeSubset({ tags, sample, seed = DEFAULT_SEED, limit, shard }: Subset): string {
  const steps = [
    tags && `tagged ${tags.join(" or ")}`,
    sample && `a sample of ${formatCount(sample)} (seed ${seed})`,
    limit && `the first ${plural(limit, "row")}`,
    shard && `shard ${shardName(shard)}`,
  ];
  return `Subset: ${steps.filter(Boolean).join(", then ")}.`;
}
