// A gate or a baseline for each of a suite's variants, one after another and under one budget.

import { UserError } from "../../core/errors";
import type { BaselineReport, GateReport } from "../../core/gate/report";
import { type Estimate, sumOfEstimates } from "../../core/spending/estimate";
import { execute, type Execution } from "../run/execution";
import type { Task } from "../run/task";
import { type GatePlan, planGates } from "./plan-gate";
import {
  baselineWork,
  type GateRequest,
  type GateResult,
  gateWork,
  type GateWork,
} from "./prepare-gate";

/** One variant that cannot start keeps no other from its turn. */
export type VariantResult<Report> = { gate: GatePlan } & (
  { result: GateResult<Report> } | { refusal: UserError }
);

type EveryVariant<Report> = Task<GatePlan[], VariantResult<Report>[]>;

export function prepareGates(request: GateRequest): Promise<EveryVariant<GateReport>> {
  return prepareEach(request, gateWork);
}

export function prepareBaselines(request: GateRequest): Promise<EveryVariant<BaselineReport>> {
  return prepareEach(request, baselineWork);
}

async function prepareEach<Report>(
  request: GateRequest,
  connect: (request: GateRequest, gate: GatePlan) => Promise<GateWork<Report>>,
): Promise<EveryVariant<Report>> {
  const gates = await planGates(request, request.place ?? {});
  const [first, ...others] = gates;
  await request.onPlan?.([first.run, ...others.map(({ run }) => run)]);
  const works = new Map<GatePlan, GateWork<Report> | UserError>();
  for (const gate of gates) works.set(gate, await connect(request, gate).catch(asRefusal));

  async function carryOut(execution: Execution): Promise<VariantResult<Report>[]> {
    const results: VariantResult<Report>[] = [];
    for (const [gate, work] of works) {
      const ready = execution.isCancelled ? new UserError(NOT_STARTED) : work;
      const result =
        ready instanceof UserError ? ready : await ready.carryOut(execution).catch(asRefusal);
      results.push(result instanceof UserError ? { gate, refusal: result } : { gate, result });
    }
    return results;
  }

  return {
    plan: gates,
    async estimate() {
      const estimates: (Estimate | undefined)[] = [];
      for (const work of works.values()) {
        if (!(work instanceof UserError)) estimates.push(await work.estimate());
      }
      return sumOfEstimates(estimates);
    },
    start: (options) => execute(request, options, carryOut),
  };
}

const NOT_STARTED = "It was cancelled before it started.";

/** A mistake of the user's becomes a value, and any other error is thrown on. */
export function asRefusal(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}
