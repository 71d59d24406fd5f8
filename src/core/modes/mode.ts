import type { RowContent } from "../datasets/row";
import type { ModelRequest } from "../models/model";
import type { ReplyFormat } from "../replies/reply-format";
import type { Verdict } from "../runs/verdict";
import type { JudgingSettings, ModeName } from "../suite/settings";

/** One request that a row needs. It is asked once for each sample. */
export interface Question<Reply> {
  title: string;
  request: ModelRequest;
  format: ReplyFormat<Reply>;
  heuristicReply: () => Reply;
}

/** A sample in which every question got a valid reply, in the order of the questions. */
export interface Sample<Reply> {
  number: number;
  replies: Reply[];
  /** The models that gave them. */
  judges: string[];
}

export function judgesOf(samples: Sample<unknown>[]): string[] {
  return [...new Set(samples.flatMap(({ judges }) => judges))];
}

/** A mode, set up for one run. */
export interface Judging<Reply = unknown> {
  questions(row: RowContent): Question<Reply>[];
  /** There is always at least one sample. */
  verdict(row: RowContent, samples: Sample<Reply>[]): Verdict;
}

export interface Mode {
  name: ModeName;
  defaultCriteria: string[];
  /** The fields without which a row cannot be judged. */
  requires: (keyof RowContent)[];
  /** Whether the row speaks for this mode, when none is named. */
  suits(row: RowContent): boolean;
  prepare(settings: JudgingSettings): Judging;
}
