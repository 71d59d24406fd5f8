import type { RowContent } from "../../datasets/row";
import type { Question, Sample } from "../../judging/mode";
import type { Game } from "../../runs/verdict";
import type { Standing } from "./findings";

/** An output of a row. */
export interface Entrant {
  name: string;
  text: string;
  /** The names of the checks that it failed. */
  failedChecks: string[];
  /** Whether the judge is asked about it. */
  judged: boolean;
}

export interface Played {
  /** One for each pair of judged entrants. */
  games: Game[];
  graded?: Map<string, Standing["graded"]>;
}

/** A way to have the judge decide the games of a row. */
export interface RankingMethod {
  questions(row: RowContent, entrants: Entrant[]): Question<unknown>[];
  play(row: RowContent, entrants: Entrant[], samples: Sample<unknown>[]): Played;
}

/** The samples, cut down to the replies to one part of the questions. All parts are of one size. */
export function partOf<Reply>(samples: Sample<Reply>[], part: number, of: number): Sample<Reply>[] {
  return samples.map((sample) => {
    const size = sample.replies.length / of;
    return { ...sample, replies: sample.replies.slice(part * size, (part + 1) * size) };
  });
}
