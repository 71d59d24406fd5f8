import type { Model } from "../../core/models/model";
import type { Slowdown } from "../../core/runs/progress";
import type { Attempt } from "../../core/runs/run";
import { timeoutNotice } from "../../core/runs/timeout-notices";
import type { RowError } from "../../core/runs/verdict";
import { OUTAGES } from "./failure-streak";
import { type Asked, ModelClient } from "./model-client";
import type { AskResult, Query, Role } from "./query";
import type { CallEnvironment } from "./rate-limited-client";

interface ChainAsked<Reply> extends Asked<Reply> {
  /** Who gave the reply, if there is one. */
  client?: ModelClient;
}

/** A role's model, and behind it any fallbacks, each asked only when those before it have failed. */
export class FallbackChain {
  readonly clients: ModelClient[];

  constructor(
    readonly role: Role,
    models: Model[],
    private readonly environment: CallEnvironment,
    private readonly isJuryMember = false,
  ) {
    this.clients = models.map(
      (model, rank) => new ModelClient(model, role, environment, rank < models.length - 1),
    );
  }

  /** How much longer the model now in use has asked the session to wait. */
  get pauseMs(): number {
    return this.clients.find(({ fault }) => !fault)?.limited.pauseMs ?? 0;
  }

  /** What holds back the calls to that model. */
  get slowdown(): Slowdown | undefined {
    const hold = this.clients.find(({ fault }) => !fault)?.limited.hold;
    return hold && { ...hold, role: this.role };
  }

  async ask<Reply>(query: Query<Reply>): Promise<ChainAsked<Reply>> {
    const { stopping } = this.environment.cancellation;
    const attempts: Attempt[] = [];
    let result: AskResult<Reply> = { kind: "halted" };
    for (const client of this.clients) {
      if (client.fault) continue;
      const asked = await client.ask(query);
      attempts.push(...asked.attempts);
      if (asked.result.kind === "reply") return { result: asked.result, attempts, client };
      if (asked.result.kind === "error" || stopping.isSet) result = asked.result;
    }
    this.stopIfNoneIsLeft();
    if (result.kind === "error") result = { kind: "error", error: this.named(result.error) };
    return { result, attempts };
  }

  /** What the user should know about how the models behaved. */
  notices(): string[] {
    const anyLeft = this.clients.some(({ fault }) => !fault);
    return this.clients.flatMap(({ model, fault, timeouts }) => {
      const notices = (model.adaptations ?? []).map((change) => `${model.name}: ${change}`);
      if (fault && anyLeft) notices.push(`${model.name} was dropped. ${fault.message}`);
      if (timeouts > 0 && model.paid && !model.unmetered)
        notices.push(timeoutNotice(timeouts, model.name));
      return notices;
    });
  }

  close(): void {
    for (const { limited } of this.clients) limited.close();
  }

  private stopIfNoneIsLeft(): void {
    const faults = this.clients.flatMap(({ fault }) => fault ?? []);
    const [first] = faults;
    if (!first || faults.length < this.clients.length) return;
    const message = faults.map((fault) => fault.message).join(" Then a fallback failed: ");
    // A message of an outage names only the model, which both roles may have.
    const prefix = this.role === "judge" && OUTAGES.has(first.code) ? "The judge failed. " : "";
    const who = this.isJuryMember ? `${this.clients[0]?.model.name}: ` : prefix;
    this.environment.cancellation.stop(this.named({ code: first.code, message: who + message }));
  }

  /** People take a failure to be the judge's, unless it says otherwise. */
  private named({ code, message }: RowError): RowError {
    const { role } = this;
    if (role === "judge") return { code, message };
    return { code: `${role}-${code}`, message: `The ${role} failed. ${message}` };
  }
}
