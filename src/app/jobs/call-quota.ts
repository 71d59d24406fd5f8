import type { RowError } from "../../core/runs/verdict";
import { plural } from "../../core/runs/wording";
import { DatabaseFailure } from "../../store/postgres/failures";
import type { SharedCalls } from "../../store/postgres/shared-calls";
import { CallCounts } from "../../store/service-files";
import type { Workspace } from "../workspace/workspace";

const DAY_MS = 86_400_000;

export const QUOTA_SPENT = "call-quota";
/** A call is not made while the team's database cannot count it. */
export const STORE_DOWN = "store-down";

/** The model calls that each key may make in a day, by UTC. */
export interface Quota {
  readonly limit: number;
  used(owner: string): number | Promise<number>;
  /** Why the owner may make no more calls, if that is so. */
  refusal(owner: string): RowError | undefined | Promise<RowError | undefined>;
  /** Counts a call before it is made, or refuses it. */
  take(owner: string): RowError | undefined | Promise<RowError | undefined>;
}

function quotaSpent(limit: number): RowError {
  const message = `This key's quota of ${plural(limit, "model call")} a day is spent. Send the request again after 00:00 UTC: what has been judged is kept.`;
  return { code: QUOTA_SPENT, message };
}

/** Counted in the store's folder. */
export class CallQuota implements Quota {
  private readonly counts: CallCounts;

  constructor(
    { store }: Workspace,
    readonly limit: number,
  ) {
    this.counts = new CallCounts(store);
  }

  used(owner: string): number {
    return this.counts.count(today(), owner);
  }

  refusal(owner: string): RowError | undefined {
    return this.used(owner) < this.limit ? undefined : quotaSpent(this.limit);
  }

  take(owner: string): RowError | undefined {
    const refusal = this.refusal(owner);
    if (!refusal) this.counts.add(today(), owner);
    return refusal;
  }
}

export function secondsUntilRefill(): number {
  return Math.ceil((DAY_MS - (Date.now() % DAY_MS)) / 1000);
}

function today(): string {
  return new Date().toISOString().slice(0, 10);
}

/** Counted in the team's database, by every service and worker. */
export class TeamQuota implements Quota {
  constructor(
    private readonly calls: SharedCalls,
    readonly limit: number,
  ) {}

  used(owner: string): Promise<number> {
    return this.calls.count(owner);
  }

  async refusal(owner: string): Promise<RowError | undefined> {
    return (await this.used(owner)) < this.limit ? undefined : quotaSpent(this.limit);
  }

  async take(owner: string): Promise<RowError | undefined> {
    try {
      return (await this.calls.take(owner, this.limit)) ? undefined : quotaSpent(this.limit);
    } catch (error) {
      if (!(error instanceof DatabaseFailure) || error.lasting) throw error;
      return { code: STORE_DOWN, message: error.message };
    }
  }
}
