import type { RunFlags } from "../../flags/run-flags";

/** The flags of `run` that say how calls are made. */
export const CALL_FLAGS = [
  "baseUrl",
  "concurrency",
  "fallback",
  "requestsPerMinute",
  "tokensPerMinute",
  "retries",
  "timeout",
  "price",
  "budget",
  "dailyBudget",
  "store",
  "allowOrigin",
] as const;

export interface JudgeFlags extends Pick<RunFlags, (typeof CALL_FLAGS)[number]> {
  judge?: string[];
}

export interface ServeFlags extends JudgeFlags {
  host: string;
  port: number;
  rateLimit: number;
  callQuota: number;
  maxRequests: number;
  maxJobs: number;
  maxJobsPerKey?: number;
  maxRows: number;
  maxBody: number;
  work: boolean;
}

export interface WorkerFlags extends JudgeFlags {
  lease?: number;
}
