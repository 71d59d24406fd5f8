import type { CodeRunner } from "../../core/checks/code";
import type { Judging } from "../../core/judging/mode";
import type { ReplyFormat } from "../../core/judging/reply-format";
import type { ModelRequest } from "../../core/models/model";
import type { JudgingSettings } from "../../core/suite/settings";
import type { Generation } from "../../core/targets/generation";
import type { Answered, Query, Role } from "../calls/query";
import type { Cancellation } from "../cancellation";
import type { CheckWorker } from "./check-worker";
import type { Checker } from "./checker";
import type { SimilarityMeter } from "./similarity";

/** All that the steps of one row may use. The `Session` is the one implementation. */
export interface RowContext {
  readonly settings: JudgingSettings;
  readonly judging: Judging;
  readonly generation: Generation | undefined;
  readonly worker: CheckWorker;
  readonly checker: Checker;
  /** Absent in a dry run, as the author's code may be slow, or act, or cost money. */
  readonly code: CodeRunner | undefined;
  readonly isDryRun: boolean;
  readonly similarity: SimilarityMeter | undefined;
  readonly cancellation: Cancellation;
  ask<Reply>(
    role: Role,
    request: ModelRequest,
    format: ReplyFormat<Reply>,
    options?: AskOptions<Reply>,
  ): Promise<Answered<Reply>>;
}

export interface AskOptions<Reply> extends Pick<Query<Reply>, "heuristicReply"> {
  /** Each sample of a request has a reply of its own. Default: 0. */
  sample?: number;
  /** With a jury, the place of the member to ask. */
  member?: number;
}
