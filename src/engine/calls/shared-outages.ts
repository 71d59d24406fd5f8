import type { Endpoint } from "../../core/models/model";
import type { RowError } from "../../core/runs/verdict";
import { Latch } from "../cancellation";
import { FailureStreak } from "./failure-streak";
import { Outage } from "./outage";

/** How one model treats all the sessions that use it. */
export class SharedModel {
  readonly down = new Latch();
  fault: RowError | undefined;

  constructor(
    readonly outage: Outage,
    readonly streak: FailureStreak,
  ) {}

  fail(fault: RowError | undefined): void {
    this.fault ??= fault;
    if (fault) this.down.set();
  }
}

/**
 * Lets sessions that run side by side give up a model together, and not one after another. Each
 * still watches its own calls too, as a model may fail only one variant's prompt.
 */
export class SharedOutages {
  private readonly models = new Map<string, SharedModel>();

  of(role: string, model: Endpoint, timeoutSeconds: number, hasFallback: boolean): SharedModel {
    const key = JSON.stringify([role, model.endpoint, model.identity, timeoutSeconds, hasFallback]);
    const shared =
      this.models.get(key) ??
      new SharedModel(new Outage(timeoutSeconds, hasFallback), new FailureStreak(hasFallback));
    this.models.set(key, shared);
    return shared;
  }
}
