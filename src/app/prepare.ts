import type * as Others from "./other-tasks";
import { prepareEvaluation, prepareRow } from "./run/prepare-evaluation";

const PREPARERS = {
  evaluate: prepareEvaluation,
  row: prepareRow,
  change: lazily(({ prepareChange }) => prepareChange),
  gate: lazily(({ prepareGate }) => prepareGate),
  "gate-shard": lazily(({ prepareGateShard }) => prepareGateShard),
  baseline: lazily(({ prepareBaseline }) => prepareBaseline),
  gates: lazily(({ prepareGates }) => prepareGates),
  baselines: lazily(({ prepareBaselines }) => prepareBaselines),
  align: lazily(({ prepareAlign }) => prepareAlign),
  improve: lazily(({ prepareImprove }) => prepareImprove),
  failures: lazily(({ prepareFailures }) => prepareFailures),
  judges: lazily(({ prepareJudges }) => prepareJudges),
  "judge-edit": lazily(({ prepareJudgeEdit }) => prepareJudgeEdit),
  generate: lazily(({ prepareGenerate }) => prepareGenerate),
  audit: lazily(({ prepareAudit }) => prepareAudit),
  consistency: lazily(({ prepareConsistency }) => prepareConsistency),
};

type Preparer<Request, Result> = (request: Request) => Promise<Result>;

function lazily<Request, Result>(
  choose: (others: typeof Others) => Preparer<Request, Result>,
): Preparer<Request, Result> {
  return async (request) => choose(await import("./other-tasks"))(request);
}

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
