import { UserError } from "../../core/errors";
import type { GatePlan } from "./plan-gate";

export function requireShardable({ rules }: GatePlan): void {
  if (!rules.tournament) return;
  throw new UserError(
    "A gate with a tournament cannot be sharded, as merging makes no call. " +
      "Run it whole, or remove gate.tournament.",
  );
}
