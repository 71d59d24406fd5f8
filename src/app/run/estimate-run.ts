import { type Estimate, sumOfEstimates } from "../../core/spending/estimate";
import { evaluateRows } from "../../engine/evaluate-rows";
import type { Models } from "../../engine/session";
import type { RunPlan } from "../plan/plan";
import { plannedEntries } from "../plan/planned-rows";
import { estimateLabelled } from "../trust/judge-labelled";
import { dryRun } from "./estimate";
import type { SessionSetup } from "./session";
import { juryOf, rowsToWeighBy } from "./weigh-jury";

/** Of every planned row, as a run cannot know beforehand where it may stop early. */
export async function estimateRun(
  run: { plan: RunPlan; models: Models },
  setup: SessionSetup,
): Promise<Estimate | undefined> {
  // A jury is weighed on the run's own rows, unless a target made the labelled outputs earlier.
  const earlier = run.plan.subject ? await rowsToWeighBy(run.plan, setup.workspace) : [];
  return sumOfEstimates([
    earlier.length > 0 ? await estimateLabelled(juryOf(run), setup, earlier) : undefined,
    await dryRun(run, setup, async (session) => {
      for await (const record of evaluateRows(session, plannedEntries(run.plan))) void record;
    }),
  ]);
}
