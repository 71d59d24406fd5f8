import { UserError } from "../../core/errors";
import { type LiveRun, startRun } from "../run/live-run";
import type { GatePlan } from "./plan-gate";
import type { Gate } from "./run-gate";
import type { GateOptions } from "./set-baseline";

export function requireShardable({ rules }: GatePlan): void {
  if (!rules.tournament) return;
  throw new UserError(
    "A gate with a tournament cannot be sharded, as merging makes no call. " +
      "Run it whole, or remove gate.tournament.",
  );
}

/** A shard cannot see whether an earlier stage fails, so it judges all its rows or none. */
export function startGateShard(gate: Gate, options: GateOptions): LiveRun {
  const { plan, models, rules, baseline } = gate;
  requireShardable(gate);
  const asksJudge = baseline ?? rules.judge.some(({ floor }) => floor !== null);
  const screening = asksJudge ? undefined : { choose: () => new Set<string>() };
  return startRun({ ...options, ...models, plan, screening });
}
