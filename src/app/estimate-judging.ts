import { rowFailures } from "../core/checks/check-verdict";
import type { RowContent } from "../core/datasets/row";
import type { Judging, Question } from "../core/judging/mode";
import type { Model, Usage } from "../core/models/model";
import { cacheKeysFor, firstValidReply, type ReplyCache } from "../core/models/reply-cache";
import { estimateUsage } from "../core/spending/cost";
import type { JudgingSettings } from "../core/suite/settings";
import { checkRow } from "../engine/rows/check-row";
import { Checker } from "../engine/rows/checker";

/** Counts the calls to the judge that rows would take beyond the cache. */
export class JudgingTally {
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  private readonly uncached = new Set<string>();
  private readonly checker = new Checker();
  private readonly keyMakers: ReturnType<typeof cacheKeysFor>[];

  constructor(
    private readonly settings: JudgingSettings,
    private readonly judging: Judging,
    models: Model[],
    private readonly cache: ReplyCache | undefined,
  ) {
    this.keyMakers = models.map(cacheKeysFor);
  }

  get calls(): number {
    return this.uncached.size;
  }

  async add(row: RowContent): Promise<void> {
    const { settings, judging, checker } = this;
    const checked = await checkRow(row, { settings, judging, checker });
    if ("error" in checked) return;
    if (rowFailures(checked.results).length > 0 && !settings.judgeFailedRows) return;
    for (const question of judging.questions(row, checked.results)) this.addQuestion(question);
  }

  /** Whether an output that is yet to be made will pass its checks cannot be known. */
  addUnmade(row: RowContent): void {
    for (const question of this.judging.questions(row, [])) this.addQuestion(question);
  }

  close(): void {
    this.checker.close();
  }

  private addQuestion(question: Question<unknown>): void {
    const { inputTokens, outputTokens } = estimateUsage(question.request);
    for (let sample = 0; sample < this.settings.samples; sample++) {
      const keys = this.keyMakers.map((keyOf) => keyOf(question.request, sample));
      if (this.uncached.has(keys.join())) continue;
      if (keys.some((key) => firstValidReply(this.cache, key, question))) continue;
      this.uncached.add(keys.join());
      this.usage.inputTokens += inputTokens;
      this.usage.outputTokens += outputTokens;
    }
  }
}
