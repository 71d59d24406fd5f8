import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import type { Endpoint, Usage } from "../../core/models/model";
import { totalTokens } from "../../core/spending/cost";
import type { CallSettings } from "../../core/suite/settings";
import { type Cancellation, Latch } from "../cancellation";
import type { Budget, Pricing } from "./budget";
import type { DryRun } from "./dry-run";
import { type Limiter, limiterFor, type Member } from "./limits/limiter";
import type { Response } from "./limits/throttle";
import { Retries, usableWait } from "./retry";

/** What all the calls of one session have in common. */
export interface CallEnvironment {
  calls: CallSettings;
  cancellation: Cancellation;
  budget: Budget;
  /** Someone is waiting at the screen for these calls. */
  urgent?: boolean;
  dryRun?: DryRun;
}

export interface Call<Reply> {
  make: (abandoned: Abandonment) => Promise<Reply>;
  estimate: Usage;
  /** Told of every attempt that fails. */
  onFailure?: (failure: CallError) => void;
}

/** A session's way to one model: through the shared limiter and the budget, with retries. */
export class RateLimitedClient {
  private readonly limiter: Limiter;
  private member: Member | undefined;
  private readonly timeoutSeconds: number;
  private readonly closed = new Latch();

  constructor(
    private readonly model: Endpoint,
    private readonly pricing: Pricing,
    private readonly environment: CallEnvironment,
  ) {
    this.timeoutSeconds = model.timeoutSeconds ?? environment.calls.timeoutSeconds;
    environment.cancellation.stopping.listen(() => this.closed.set());
    this.limiter = limiterFor(model.endpoint);
  }

  get pauseMs(): number {
    return this.closed.isSet ? 0 : this.limiter.pauseMs;
  }

  get refusingMs(): number {
    return this.limiter.refusingMs;
  }

  /** Gives the reply, or the final failure, or nothing once the client is closed. */
  async send<Reply extends { usage?: Usage }>(
    call: Call<Reply>,
  ): Promise<Reply | CallError | undefined> {
    const retries = new Retries(this.environment.calls.retries);
    for (let again = false; ; again = true) {
      const result = await this.attempt(call, again);
      if (!(result instanceof CallError)) return result;
      if (this.environment.cancellation.cancelled.isSet) return undefined;

      const next = retries.after(result, this.limiter.msSinceAccepted);
      if (next instanceof CallError) return next;
      if (next > 0) await this.pause(next);
    }
  }

  /** Sends away the calls that wait. Those in flight go on. */
  close(): void {
    this.closed.set();
    this.member?.leave();
  }

  /** At its first call, so that a session that makes none has no say in the limits. */
  private join(): Member {
    const { calls, urgent = false } = this.environment;
    return (this.member ??= this.limiter.join({
      concurrency: Math.min(calls.concurrency, this.model.maxConcurrency ?? Infinity),
      requestsPerMinute: calls.requestsPerMinute ?? Infinity,
      tokensPerMinute: calls.tokensPerMinute ?? Infinity,
      urgent,
      stopping: this.closed,
    }));
  }

  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.closed.asSignal() }).catch(() => undefined);
  }

  private async attempt<Reply extends { usage?: Usage }>(
    { make, estimate, onFailure }: Call<Reply>,
    again: boolean,
  ): Promise<Reply | CallError | undefined> {
    const { cancellation, budget } = this.environment;
    if (this.closed.isSet) return undefined;
    const slot = await this.join().acquire(totalTokens(estimate), again);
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
    // Before the slot is free, so that a fault can close the client ahead of the next call.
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

/** Its signal is made only if it is read, which a model in this process may never do. */
type Abandonment = Pick<AbortController, "signal">;

/** Settles on a timeout or a cancel even if the model does not heed its signal. */
function callInTime<Reply>(
  call: (abandoned: Abandonment) => Promise<Reply>,
  timeoutSeconds: number,
  cancelled: Latch,
): Promise<Reply | CallError> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    function settle(result: Reply | CallError): void {
      clearTimeout(timer);
      stopListening();
      resolve(result);
    }
    function abandon(failure: CallError): void {
      settle(failure);
      controller.abort();
    }
    function onCancel(): void {
      abandon(new CallError("cancelled", "fail-row", "The run ended before the model replied."));
    }
    const timer = setTimeout(() => {
      const message = `The model did not reply within ${timeoutSeconds} s. Raise timeoutSeconds in the suite, or lower concurrency.`;
      abandon(new CallError("timeout", "retry", message));
    }, timeoutSeconds * 1000);
    const stopListening = cancelled.listen(onCancel);

    call(controller).then(settle, (error: unknown) => {
      const known = error instanceof CallError;
      settle(known ? error : new CallError("provider", "fail-row", messageOf(error)));
    });
  });
}
