// Searches for a better prompt, and proves it. It writes no journal, and no file of the author's.
import { IMPROVEMENT_FORMAT, type ImprovementReport } from "../../core/improve/report";
import { execute } from "../run/execution";
import type { Task } from "../run/task";
import { estimateImprovement } from "./estimate";
import { gainWarnings } from "./gain-warnings";
import { connectImprovement } from "./plan";
import type { ImprovePlan, ImproveRequest } from "./request";
import { recordWear, wearBefore } from "./row-wear";
import { improve, NOTHING_DONE, type Outcome } from "./steps";

/** With a `plan.shortfall`, the task calls nothing, and its report says the same. */
export async function prepareImprove(
  request: ImproveRequest,
): Promise<Task<ImprovePlan, ImprovementReport>> {
  const improvement = await connectImprovement(request);
  const plan = { ...improvement.plan, warnings: wearBefore(improvement.plan, request) };
  const { run, original, target, judge, writer, seed, rows, budget, settings, shortfall } = plan;
  const { takesGenerated } = plan;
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
      const wear = recordWear(plan, request, outcome);
      const warnings = [...(await gainWarnings(outcome, run, request.workspace)), ...wear.warnings];
      const told = new Set([...improvement.notices, ...outcome.notices, ...wear.notices]);
      const notices = [...told].filter((notice) => notice !== outcome.error?.message);
      const { tested, ...found } = outcome;
      return {
        format: IMPROVEMENT_FORMAT,
        ...facts,
        takesGenerated,
        shortfall,
        ...found,
        warnings,
        notices,
      };
    },
  };
}
