// Nobody knows beforehand how long a search takes, so its estimate is the most that it may spend.
import { MOST_EDITS, mostRows } from "../../core/improve/allowance";
import { type Estimate, sumOfEstimates } from "../../core/spending/estimate";
import { DryRun } from "../../engine/calls/dry-run";
import { openSession } from "../run/session";
import type { ConnectedImprovement } from "./plan";
import type { ImproveRequest } from "./request";
import { improve } from "./steps";
import { scaled } from "./unit-costs";

export async function estimateImprovement(
  improvement: ConnectedImprovement,
  request: ImproveRequest,
): Promise<Estimate | undefined> {
  const { plan, paid, sizes } = improvement;
  const { budget } = plan;
  const rows = Math.min(mostRows(sizes), budget.calls / (paid.row?.calls || 1));
  const edits = Math.min(MOST_EDITS, budget.calls);
  const most = sumOfEstimates([
    paid.row && scaled(paid.row, rows),
    paid.edit && scaled(paid.edit, edits),
  ]);
  if (!most) return undefined;
  if (await isInCache(improvement, request)) return scaled(most, 0);
  return {
    ...most,
    calls: Math.min(Math.ceil(most.calls), budget.calls),
    tokens: Math.min(Math.ceil(most.tokens), budget.tokens ?? Infinity),
    cost: most.cost === undefined ? undefined : Math.min(most.cost, budget.cost ?? Infinity),
  };
}

/** Whether the whole task can be replayed without a call. */
async function isInCache(
  improvement: ConnectedImprovement,
  request: ImproveRequest,
): Promise<boolean> {
  // A dry run does not run the author's code, so it could take another path.
  if (request.cache === "off" || improvement.plan.run.code) return false;
  const dryRun = new DryRun();
  const { state } = await improve(improvement, {
    openSession: (connected) => openSession(connected, { ...request, dryRun }),
    get isCancelled() {
      return [...Object.values(dryRun.tallies), ...dryRun.jury].some(({ calls }) => calls > 0);
    },
  });
  return state === "complete";
}
