import { prepareChange } from "./changes/prepare-change";
import { prepareBaseline, prepareGate, prepareGateShard } from "./gate/prepare-gate";
import { prepareBaselines, prepareGates } from "./gate/prepare-variants";
import { prepareEvaluation, prepareRow } from "./run/prepare-evaluation";
import { prepareAudit } from "./trust/audit";
import { prepareConsistency } from "./trust/consistency";

const PREPARERS = {
  evaluate: prepareEvaluation,
  row: prepareRow,
  change: prepareChange,
  gate: prepareGate,
  "gate-shard": prepareGateShard,
  baseline: prepareBaseline,
  gates: prepareGates,
  baselines: prepareBaselines,
  audit: prepareAudit,
  consistency: prepareConsistency,
};

type Kind = keyof typeof PREPARERS;
type Requests = { [Each in Kind]: Parameters<(typeof PREPARERS)[Each]>[0] };
type Tasks = { [Each in Kind]: ReturnType<(typeof PREPARERS)[Each]> };

/**
 * Plans work of any kind, and connects its models. It calls nothing and writes nothing, and throws a
 * `UserError` for work that cannot start.
 */
export function prepare<Chosen extends Kind>(
  request: Requests[Chosen] & { kind: Chosen },
): Tasks[Chosen] {
  const preparers: { [Each in Kind]: (request: Requests[Each]) => Tasks[Each] } = PREPARERS;
  return preparers[request.kind](request);
}
