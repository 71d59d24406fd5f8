import { UserError } from "../../core/errors";
import { CallQuota, type Quota } from "./call-quota";
import { EmbeddedJobs } from "./embedded-jobs";
import type { JobQueue } from "./jobs";
import { Judges } from "./judges";
import { Cluster, type ClusterSetup } from "./workers/cluster";
import { TeamJobs, type TeamJobsSetup } from "./workers/team-jobs";

export interface OpenJobs {
  judges: Judges;
  quota: Quota;
  jobs: JobQueue;
  /** Once the jobs are closed, and the last request is answered. */
  release: () => Promise<void>;
}

/** In the team's database if there is one, else in the store's folder. */
export async function openJobs(setup: ClusterSetup & TeamJobsSetup): Promise<OpenJobs> {
  if (setup.workspace.database) {
    const cluster = await Cluster.join(setup);
    return {
      judges: cluster.judges,
      quota: cluster.quotaOf(setup.callQuota),
      jobs: new TeamJobs(cluster, setup),
      release: () => cluster.leave(),
    };
  }
  if (!setup.work) {
    throw new UserError(
      "--no-work leaves jobs to workers, which need a team store. Add --store postgres://USER@HOST/DATABASE.",
    );
  }
  const quota = new CallQuota(setup.workspace, setup.callQuota);
  const judges = await Judges.connect({ ...setup, quota });
  const jobs = new EmbeddedJobs({ ...setup, judges });
  return { judges, quota, jobs, release: () => Promise.resolve() };
}
