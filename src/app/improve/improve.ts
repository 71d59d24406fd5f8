// Searches for a better prompt, and proves it. It writes no journal, and no file of the author's.
import { IMPROVEMENT_FORMAT, type ImprovementReport } from "../../core/improve/report";
import { execute } from "../run/execution";
import type { Task } from "../run/task";
import { estimateImprovement } from "./estimate";
import { connectImprovement } from "./plan";
import type { ImprovePlan, ImproveRequest } from "./request";
import { improve, NOTHING_DONE, type Outcome } from "./steps";

/** With a `plan.shortfall`, the task calls nothing, and its report says the same. */
export async function prepareImprove(
  request: ImproveRequest,
): Promise<Task<ImprovePlan, ImprovementReport>> {
  const improvement = await connectImprovement(request);
  const { plan } = improvement;
  const { run, original, target, judge, writer, seed, rows, budget, settings, shortfall } = plan;
  const dataset = request.workspace.datasetName(run.source);
  const facts = { dataset, original, target, judge, writer, seed, rows, budget, settings };
  return {
    plan,
    estimate: async () => (shortfall ? undefined : estimateImprovement(improvement, request)),
    async start(options) {
      const outcome: Outcome = shortfall
        ? NOTHING_DONE
        : await execute(request, options, (execution) =>
            improve(improvement, execution, (progress) =>
              options?.onEvent?.({ type: "improve", progress }),
            ),
          );
      const notices = [...new Set([...improvement.notices, ...outcome.notices])];
      return { format: IMPROVEMENT_FORMAT, ...facts, shortfall, ...outcome, warnings: [], notices };
    },
  };
}
