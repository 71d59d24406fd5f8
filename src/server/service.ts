import type { JobQueue, Judges, Quota, Workspace } from "../app";
import type { Keys } from "./keys";

export interface Limits {
  /** A key's requests in a minute. */
  rateLimit: number;
  /** Requests in progress at once: this many POSTs, and as many others. */
  maxRequests: number;
  /** In bytes. */
  maxBody: number;
  maxRows: number;
}

/** All that the routes work with. */
export interface Service {
  workspace: Workspace;
  judges: Judges;
  jobs: JobQueue;
  quota: Quota;
  keys: Keys;
  limits: Limits;
  /** The operator's addresses, which no response may show. */
  addresses: string[];
  /** It has begun to shut down. */
  closing: AbortSignal;
  /** The requests in progress have had their time. */
  deadline: AbortSignal;
}
