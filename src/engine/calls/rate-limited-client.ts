import { setTimeout as sleep } from "node:timers/promises";
import { CallError } from "../../core/models/call-error";
import type { Endpoint, Usage } from "../../core/models/model";
import { totalTokens } from "../../core/spending/cost";
import type { CallSettings } from "../../core/suite/settings";
import type { Cancellation } from "../cancellation";
import { Latch } from "../latch";
import type { Budget, Pricing } from "./budget";
import { type Limiter, limiterFor, type Member } from "./limits/limiter";
import type { Response } from "./limits/throttle";
import { Retries, usableWait } from "./retry";
import { type Abandonment, callInTime } from "./timeout";

export interface RunContext {
  calls: CallSettings;
  cancellation: Cancellation;
  budget: Budget;
  /** Someone is waiting at the screen for these calls. */
  urgent: boolean;
}

export interface Call<Reply> {
  make: (abandoned: Abandonment) => Promise<Reply>;
  estimate: Usage;
  /** Told of every attempt that fails. */
  onFailure?: (failure: CallError) => void;
}

/** A run's way to one model: through the shared limiter and the run's budget, with retries. */
export class RateLimitedClient {
  private readonly limiter: Limiter;
  private readonly member: Member;
  private readonly timeoutSeconds: number;
  private readonly closed = new Latch();

  constructor(
    { endpoint, maxConcurrency = Infinity, timeoutSeconds }: Endpoint,
    private readonly pricing: Pricing,
    private readonly context: RunContext,
  ) {
    const { calls, cancellation, urgent } = context;
    this.timeoutSeconds = timeoutSeconds ?? calls.timeoutSeconds;
    cancellation.stopping.listen(() => this.closed.set());
    this.limiter = limiterFor(endpoint);
    this.member = this.limiter.join({
      concurrency: Math.min(calls.concurrency, maxConcurrency),
      requestsPerMinute: calls.requestsPerMinute ?? Infinity,
      tokensPerMinute: calls.tokensPerMinute ?? Infinity,
      urgent,
      stopping: this.closed,
    });
  }

  get pauseMs(): number {
    return this.closed.isSet ? 0 : this.limiter.pauseMs;
  }

  get refusingMs(): number {
    return this.limiter.refusingMs;
  }

  /** Gives the reply, or the final failure, or nothing once the channel is closed. */
  async send<Reply extends { usage?: Usage }>(
    call: Call<Reply>,
  ): Promise<Reply | CallError | undefined> {
    const retries = new Retries(this.context.calls.retries);
    for (let again = false; ; again = true) {
      const result = await this.attempt(call, again);
      if (!(result instanceof CallError)) return result;
      if (this.context.cancellation.cancelled.isSet) return undefined;

      const next = retries.after(result, this.limiter.msSinceAccepted);
      if (next instanceof CallError) return next;
      if (next > 0) await this.pause(next);
    }
  }

  /** Sends away the calls that wait. Those in flight go on. */
  close(): void {
    this.closed.set();
    this.member.leave();
  }

  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.closed.asSignal() }).catch(() => undefined);
  }

  private async attempt<Reply extends { usage?: Usage }>(
    { make, estimate, onFailure }: Call<Reply>,
    again: boolean,
  ): Promise<Reply | CallError | undefined> {
    const { cancellation, budget } = this.context;
    const slot = await this.member.acquire(totalTokens(estimate), again);
    if (!slot) return undefined;
    const settle = await budget.admit(estimate, this.pricing);
    if (!settle || cancellation.cancelled.isSet) {
      settle?.(undefined);
      slot.release({ kind: "failed" });
      return undefined;
    }

    const result = await callInTime(make, this.timeoutSeconds, cancellation.cancelled);
    const failed = result instanceof CallError;
    const replied = !failed || result.details.reply !== undefined;
    const reported = (failed ? result.details : result).usage;
    const used = reported && totalTokens(reported) > 0 ? reported : undefined;
    // A server that gives no counts, or answers too late, may still send a bill.
    const billed = replied || (failed && result.code === "timeout");
    settle(used ?? (billed ? "uncounted" : undefined));
    // Before the slot is free, so that a fault can close the channel ahead of the next call.
    if (failed) onFailure?.(result);
    slot.release(replied ? { kind: "accepted" } : responseTo(result), used && totalTokens(used));
    return result;
  }
}

function responseTo(failure: CallError): Response {
  if (failure.remedy !== "retry") return { kind: "failed" };
  const waitMs = usableWait(failure);
  if (failure.code === "rate-limit") return { kind: "limited", waitMs };
  return { kind: failure.code === "overloaded" ? "overloaded" : "failed", waitMs };
}
