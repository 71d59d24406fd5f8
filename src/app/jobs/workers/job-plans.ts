import type { DatasetEntry } from "../../../core/datasets/row";
import { UserError } from "../../../core/errors";
import { SharedBudget } from "../../../engine/calls/budget";
import type { Queries } from "../../../store/postgres/queries";
import { fingerprintOf, type RunPlan } from "../../plan/plan";
import { plannedEntries } from "../../plan/planned-rows";
import { OPEN_KEYS, type OrderSettings } from "../jobs";
import type { Judges } from "../judges";
import { jobsIn, type Work } from "./job-records";

const JOBS_KEPT = 4;

export interface JobPlan {
  plan: RunPlan;
  entries: DatasetEntry[];
  quota: number;
  sharedBudget: SharedBudget;
}

/** Plans jobs with this process's own judges, and keeps the last few for their next batches. */
export class JobPlans {
  /** The last used last. */
  private readonly plans = new Map<string, Promise<JobPlan | undefined>>();

  constructor(
    private readonly queries: Queries,
    private readonly judges: Judges,
  ) {}

  /** Undefined if the job has ended. */
  async of(id: string): Promise<JobPlan | undefined> {
    const planning = this.plans.get(id) ?? this.load(id);
    this.plans.delete(id);
    this.plans.set(id, planning);
    for (const old of [...this.plans.keys()].slice(0, -JOBS_KEPT)) this.plans.delete(old);
    try {
      return await planning;
    } catch (error) {
      this.plans.delete(id);
      throw error;
    }
  }

  private async load(id: string): Promise<JobPlan | undefined> {
    const work = await jobsIn(this.queries).workOf(id);
    if (!work) return undefined;
    const plan = await this.judges.plan({ ...work.order, settings: openPart(work.order.settings) });
    requireAlike(plan, work);
    const entries: DatasetEntry[] = [];
    for await (const entry of plannedEntries(plan)) entries.push(entry);
    return { plan, entries, quota: work.quota, sharedBudget: new SharedBudget() };
  }
}

/** Whoever can write to the database gets no more say than a request has. */
function openPart(settings: OrderSettings): OrderSettings {
  const isOpen = ([key]: [string, unknown]): boolean =>
    key === "judge" || Object.hasOwn(OPEN_KEYS, key);
  return Object.fromEntries(Object.entries(settings).filter(isOpen));
}

/** The judge's address alone may differ from machine to machine. */
function requireAlike({ settings, datasetFingerprint }: RunPlan, { header }: Work): void {
  const judge = { ...settings.judge, baseUrl: header.settings.judge.baseUrl };
  const judgesAlike = fingerprintOf({ ...settings, judge }) === header.fingerprint;
  if (judgesAlike && datasetFingerprint === header.datasetFingerprint) return;
  throw new UserError(
    "A worker would judge this job differently from the service that took it. Run one version of JudgeLens on both.",
  );
}
