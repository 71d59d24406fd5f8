import type { Question } from "../../core/judging/mode";
import type { Model } from "../../core/models/model";
import type { Attempt } from "../../core/runs/run";
import type { RowError } from "../../core/runs/verdict";
import { plural } from "../../core/runs/wording";
import { type Asked, type AskResult, ModelClient } from "./model-client";
import type { RunContext } from "./rate-limited-client";

export interface ChainAsked extends Asked {
  /** Who gave the reply, if there is one. */
  judge?: ModelClient;
}

/** The judge, and behind it any fallbacks, each asked only when those before it have failed. */
export class FallbackChain {
  readonly judges: ModelClient[];

  constructor(
    models: Model[],
    private readonly context: RunContext,
    /** Rewords a failure, for a model that is not the judge. */
    private readonly blame = (error: RowError): RowError => error,
  ) {
    this.judges = models.map(
      (model, rank) => new ModelClient(model, context, rank < models.length - 1),
    );
  }

  /** How much longer the judge now in use has asked the run to wait. */
  get pauseMs(): number {
    return this.judges.find(({ fault }) => !fault)?.client.pauseMs ?? 0;
  }

  async ask(question: Question<unknown>): Promise<ChainAsked> {
    const { cancellation } = this.context;
    const attempts: Attempt[] = [];
    let result: AskResult = { kind: "halted" };
    for (const judge of this.judges) {
      if (judge.fault) continue;
      const asked = await judge.ask(question);
      attempts.push(...asked.attempts);
      if (asked.result.kind === "reply") return { result: asked.result, attempts, judge };
      if (asked.result.kind === "error" || cancellation.stopping.isSet) result = asked.result;
    }
    this.stopIfNoneIsLeft();
    if (result.kind === "error") result = { kind: "error", error: this.blame(result.error) };
    return { result, attempts };
  }

  /** What the user should know about how the models behaved. */
  notices(): string[] {
    const anyLeft = this.judges.some(({ fault }) => !fault);
    return this.judges.flatMap(({ model, fault, timeouts }) => {
      const notices = (model.adaptations ?? []).map((change) => `${model.name}: ${change}`);
      if (fault && anyLeft) notices.push(`${model.name} was dropped. ${fault.message}`);
      if (timeouts > 0 && model.paid && !model.unmetered) {
        const calls = plural(timeouts, "call");
        notices.push(
          `${calls} to ${model.name} timed out, and may be billed beyond the cost shown.`,
        );
      }
      return notices;
    });
  }

  close(): void {
    for (const { client } of this.judges) client.close();
  }

  private stopIfNoneIsLeft(): void {
    const faults = this.judges.flatMap(({ fault }) => fault ?? []);
    const [first] = faults;
    if (!first || faults.length < this.judges.length) return;
    const message = faults.map((fault) => fault.message).join(" Then a fallback failed: ");
    this.context.cancellation.stop(this.blame({ code: first.code, message }));
  }
}
