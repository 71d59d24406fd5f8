import { randomUUID } from "node:crypto";
import { digest } from "../../core/hash";
import type { JsonObject } from "../../core/json";
import { MODE_KEYS } from "../../core/modes/modes";
import type { RowError } from "../../core/runs/verdict";
import type { Suite } from "../../core/suite/schema";
import type { Page, RowPage } from "./row-pages";

const OPEN_MODE_KEYS = Object.fromEntries(
  Object.keys(MODE_KEYS).map((key) => [key, true]),
) as Record<keyof typeof MODE_KEYS, true>;

/** The keys of a suite that a request may set. None holds an address, a path, a template or a command. */
export const OPEN_KEYS = {
  mode: true,
  experiment: true,
  fields: true,
  criteria: true,
  scale: true,
  passMark: true,
  instructions: true,
  promptVersion: true,
  purpose: true,
  language: true,
  examples: true,
  samples: true,
  bothOrders: true,
  tieMargin: true,
  ...OPEN_MODE_KEYS,
  checks: true,
  judgeFailedRows: true,
  metrics: true,
} as const;

export interface OrderSettings extends Pick<Suite, keyof typeof OPEN_KEYS> {
  /** One of the operator's. */
  judge?: string;
}

/** What to judge and how, as plain JSON. */
export interface Order {
  /** The dataset's name in the history. Its ending tells the format of the text. */
  name: string;
  text: string;
  settings: OrderSettings;
}

/** How long a job and its idempotency key are remembered after its end. Its run is not touched. */
export const JOB_KEPT_DAYS = 7;
export const JOB_KEPT_MS = JOB_KEPT_DAYS * 86_400_000;
export const EXPIRE_EVERY_MS = 3_600_000;

export const JOB_STATES = ["queued", "running", "complete", "failed", "cancelled"] as const;

export interface Job {
  id: string;
  /** Stands for the key that sent it. */
  owner: string;
  /** Tells a repeat of its request from another request with the same idempotency key. */
  requestHash: string;
  state: (typeof JOB_STATES)[number];
  /** ISO 8601. */
  createdAt: string;
  endedAt?: string;
  /** How many rows it has, and how many of them have a result. */
  rows: number;
  done: number;
  /** Its run in the history. A job that is taken up again gets a new one. */
  runId?: string;
  /** As in `run --json`, once it has ended. */
  summary?: JsonObject;
  /** Why it failed. */
  error?: RowError;
}

/** The most jobs that may be queued or running. */
export interface Capacity {
  all: number;
  perOwner: number;
}

/** Why a queue takes no job: it is full, or the job's owner has its share of it. */
export type NoRoom = "full" | "share-taken";

export function noRoomFor(job: Job, open: Job[], capacity: Capacity): NoRoom | undefined {
  if (open.length >= capacity.all) return "full";
  const own = open.filter(({ owner }) => owner === job.owner);
  return own.length >= capacity.perOwner ? "share-taken" : undefined;
}

/** Where jobs wait and are worked on. It checks neither orders nor owners. */
export interface JobQueue {
  /** Resolves once the job would survive a crash. If its id is taken, gives the job that has it. */
  add(job: Job, order: Order): Promise<{ job: Job; created: boolean } | NoRoom>;
  find(id: string): Promise<Job | undefined>;
  /** The results so far, in the order of the dataset. Undefined if its run has been deleted. */
  rows(job: Job, page: Page): Promise<RowPage | undefined>;
  /** Gives the job as it then stands. One that has ended is left as it is. */
  cancel(id: string): Promise<Job | undefined>;
  /** Starts no more calls, and waits for those in flight until `deadline`. No job is lost. */
  close(deadline: AbortSignal): Promise<void>;
}

export const JOB_ID = /^[0-9a-f]{32}$/;

/** The same for every request with this owner and idempotency key. */
export function jobId(owner: string, idempotencyKey: string = randomUUID()): string {
  return digest(JSON.stringify([owner, idempotencyKey]), 32);
}

export function hasEnded({ state }: Job): boolean {
  return state !== "queued" && state !== "running";
}
