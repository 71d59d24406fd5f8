import type { Course } from "../../app/changes/judge-change";
import type { RunModels } from "../../app/models/connect-run";
import type { RunPlan } from "../../app/plan/plan";
import type { Workspace } from "../../app/workspace/workspace";
import type { Dataset } from "../datasets/dataset";
import { readAsEdited } from "../datasets/locate-files";
import { loadEngine } from "../load-engine";
import type { Job } from "./job";
import type { Keys } from "./keys";
import { confirmCost, plansFor, requireTrust } from "./prepare";

/** Runs that go side by side. */
export type Stage = (Course & RunModels & { workspace: Workspace })[];

/** Asks all that must be asked for a job, and calls nothing. Any bases come first. */
export async function stagesFor(dataset: Dataset, job: Job, keys: Keys): Promise<Stage[]> {
  requireTrust();
  const { connectRun, editorConnection } = await loadEngine();
  // A save is of what is on disk, whatever has been typed since.
  const readText = job.save ? undefined : readAsEdited;
  const plans = wantedBy(job, await plansFor(dataset, keys, { select: job.select, readText }));
  // The judge may only just have been chosen.
  await dataset.lookForSuite();
  const workspace = await dataset.storeFor(job.addTo);
  const connection = editorConnection((need) => keys.get(need));

  const stages: Stage[] = [];
  for (const courses of await coursesFor(job, plans, { dataset, keys, workspace })) {
    const stage: Stage = [];
    // One at a time, as each may ask for a key.
    for (const course of courses) {
      stage.push({ ...course, ...(await connectRun(course.plan, connection)), workspace });
    }
    if (stage.length > 0) stages.push(stage);
  }
  if (!job.save) await confirmCost(stages.flat(), workspace);
  return stages;
}

/** Verdicts that are added to a run are those of its own variant. */
function wantedBy({ addTo }: Job, plans: RunPlan[]): RunPlan[] {
  const variant = addTo?.header.subject?.variant;
  const own = addTo && plans.find(({ subject }) => subject?.variant === variant);
  return own ? [own] : plans;
}

async function coursesFor(
  { save, step }: Job,
  plans: RunPlan[],
  { dataset, keys, workspace }: { dataset: Dataset; keys: Keys; workspace: Workspace },
): Promise<Course[][]> {
  const engine = await loadEngine();
  if (save) {
    const courses = plans.map((plan) => engine.courseOfSave(plan, workspace, save.mostCalls));
    return [await Promise.all(courses)];
  }
  const whole = plans.map((plan) => ({ plan }));
  switch (step) {
    case undefined:
      return [whole];
    case "finish":
      return [plans.map(engine.courseOfFinish)];
    case "judge-base":
      return [await engine.coursesOfBases(plans, workspace), whole];
    case "judge-head": {
      const inHead = await plansFor(dataset, keys, { readText: engine.readAsInHead });
      return [engine.coursesOfHead(plans, inHead), whole];
    }
  }
}
