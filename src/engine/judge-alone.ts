import type { RowContent } from "../core/datasets/row";
import type { Judging, Question } from "../core/judging/mode";
import { MODES } from "../core/modes/modes";
import type { Exchange } from "../core/runs/run";
import type { RowStatus } from "../core/runs/verdict";
import type { JudgingSettings } from "../core/suite/settings";
import { type Reading, readingOf } from "../core/trust/diagnostics/diagnostic";
import type { Caller } from "./calls/caller";
import type { Cancellation } from "./cancellation";
import { outcomeOf } from "./rows/judge-row";
import { drawSamples } from "./rows/sampling";

export interface Asking {
  /** Judge `output_a` and `output_b`, in that order alone. */
  oneOrder?: boolean;
  /** Each repeat has sample numbers of its own, so no two share a reply. */
  repeat?: number;
}

export interface Questioner {
  ask(row: RowContent, asking: Asking): Promise<Reading>;
}

/** Gets the judge's own verdict on a row, which no check or metric has a part in. */
export class JudgeAlone implements Questioner {
  private readonly asInRun: Judging;
  private inOneOrder: Judging | undefined;

  constructor(
    private readonly settings: JudgingSettings,
    private readonly caller: Pick<Caller, "answer">,
    private readonly cancellation: Cancellation,
    private readonly onAsked?: (exchanges: Exchange[], status: RowStatus) => void,
  ) {
    this.asInRun = MODES[settings.mode].prepare(settings);
  }

  questions(row: RowContent, asking: Asking): Question<unknown>[] {
    return this.judgingFor(asking).questions(row, []);
  }

  async ask(row: RowContent, asking: Asking): Promise<Reading> {
    const { settings, caller, cancellation } = this;
    const judging = this.judgingFor(asking);
    const questions = this.questions(row, asking);
    if (questions.length === 0) {
      return { status: "not-applicable", reason: "The judge is asked nothing about this row." };
    }
    const first = firstSample(asking, settings);
    const drawn = await drawSamples(
      questions,
      settings.samples,
      (succeeded, left) => judging.nextSamples?.(row, succeeded, left) ?? left,
      { answer: (question, sample) => caller.answer(question, first + sample) },
    );
    const outcome = outcomeOf(row, drawn, [], { judging, cancellation });
    this.onAsked?.(drawn.exchanges, outcome.status);
    return readingOf(outcome);
  }

  private judgingFor({ oneOrder }: Asking): Judging {
    if (!oneOrder) return this.asInRun;
    return (this.inOneOrder ??= MODES.pairwise.prepare({ ...this.settings, bothOrders: false }));
  }
}

export function firstSample({ repeat = 0 }: Asking, { samples }: JudgingSettings): number {
  return repeat * samples;
}
