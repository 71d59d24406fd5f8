import type { RowError } from "../../../core/runs/verdict";
import { DatabaseFailure } from "../../../store/postgres/failures";
import type { SharedCalls } from "../../../store/postgres/shared-calls";
import { type Quota, quotaSpent, STORE_DOWN } from "../call-quota";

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
