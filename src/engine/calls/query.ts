import type { ReplyFormat } from "../../core/judging/reply-format";
import type { ModelRequest } from "../../core/models/model";
import type { Answer } from "../../core/runs/run";
import type { RowError } from "../../core/runs/verdict";

/** What a model is asked to do. Each role has its own models, cache and words for a failure. */
export type Role = "judge" | "target" | "simulator" | "writer";

/** A request, and how to read its reply. */
export interface Query<Reply> {
  request: ModelRequest;
  format: ReplyFormat<Reply>;
  heuristicReply?: () => Reply;
}

export type AskResult<Reply> =
  | { kind: "reply"; reply: Reply }
  | { kind: "error"; error: RowError }
  /** The model is out of service, or the session is stopping. */
  | { kind: "halted" }
  /** A dry run counted the call and did not make it. Different calls have different ids. */
  | { kind: "counted"; id: string };

export interface Answered<Reply> {
  result: AskResult<Reply>;
  /** What a journal keeps of it. */
  answer: Answer;
}
