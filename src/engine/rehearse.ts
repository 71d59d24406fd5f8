import type { RowContent } from "../core/datasets/row";
import type { Judging } from "../core/judging/mode";
import { readReply } from "../core/judging/reply-format";

/**
 * Takes a made-up reply through validation to a verdict, and throws that away. The first pass
 * compiles validators and patterns, which is better done while the model thinks than after.
 */
export function rehearse(judging: Judging, row: RowContent): void {
  if (judging.checksSuffice?.(row)) return;
  const replies = judging.questions(row, []).map((question) => {
    const reply = question.heuristicReply();
    readReply(JSON.stringify(reply), question);
    return reply;
  });
  judging.verdict(row, [{ number: 0, replies, judges: [] }], []);
}
