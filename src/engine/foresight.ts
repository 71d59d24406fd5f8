import type { RowContent } from "../core/datasets/row";
import type { Question } from "../core/judging/mode";
import type { Model, Usage } from "../core/models/model";
import {
  type CacheKeyOf,
  cacheKeysFor,
  firstValidReply,
  type ReplyCache,
} from "../core/models/reply-cache";
import { estimateUsage } from "../core/spending/cost";
import type { JudgingSettings } from "../core/suite/settings";
import type { Reading } from "../core/trust/diagnostics/diagnostic";
import type { Answered } from "./calls/caller";
import { Cancellation } from "./cancellation";
import { type Asking, firstSample, JudgeAlone, type Questioner } from "./judge-alone";

/** Answers from the cache alone, and counts the calls that the other verdicts would take. */
export class Foresight implements Questioner {
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  private readonly uncached = new Set<string>();
  private readonly keyOf: CacheKeyOf;
  private readonly fromCache: JudgeAlone;

  constructor(
    private readonly settings: JudgingSettings,
    judge: Model,
    private readonly cache: ReplyCache,
  ) {
    this.keyOf = cacheKeysFor(judge);
    const answer = (question: Question<unknown>, sample: number): Promise<Answered> => {
      const found = firstValidReply(cache, this.keyOf(question.request, sample), question);
      return Promise.resolve({
        result: found ? { kind: "reply", reply: found.reply } : { kind: "halted" },
        answer: { sample, cached: true, attempts: found?.attempts ?? [], durationMs: 0 },
      });
    };
    this.fromCache = new JudgeAlone(settings, { answer }, new Cancellation());
  }

  get calls(): number {
    return this.uncached.size;
  }

  /** A verdict that would take a call is `skipped`. */
  async ask(row: RowContent, asking: Asking): Promise<Reading> {
    const reading = await this.fromCache.ask(row, asking);
    if (reading.status !== "skipped") return reading;
    const first = firstSample(asking, this.settings);
    for (const question of this.fromCache.questions(row, asking)) {
      for (let sample = 0; sample < this.settings.samples; sample++) {
        this.count(question, first + sample);
      }
    }
    return reading;
  }

  private count(question: Question<unknown>, sample: number): void {
    const key = this.keyOf(question.request, sample);
    if (this.uncached.has(key) || firstValidReply(this.cache, key, question)) return;
    this.uncached.add(key);
    const { inputTokens, outputTokens } = estimateUsage(question.request);
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
  }
}
