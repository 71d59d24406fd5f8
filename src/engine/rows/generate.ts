import type { Row, RowContent } from "../../core/datasets/row";
import type { Question } from "../../core/judging/mode";
import { ANY_TEXT } from "../../core/judging/reply-format";
import type { ModelRequest } from "../../core/models/model";
import type { Exchange } from "../../core/runs/run";
import type { Outcome, RowError } from "../../core/runs/verdict";
import type { Generation } from "../../core/targets/generation";
import type { Caller } from "../calls/caller";
import type { Cancellation } from "../cancellation";

export type Generated = { exchanges: Exchange[] } & (
  { content: RowContent } | { outcome: Exclude<Outcome, { status: "scored" }> }
);

export function targetQuestion(request: ModelRequest): Question<string> {
  return { title: "Target", request, format: ANY_TEXT, heuristicReply: () => "" };
}

/** So that nobody looks for the fault in the judge. */
export function blameTarget({ code, message }: RowError): RowError {
  return { code: `target-${code}`, message: `The target failed. ${message}` };
}

/** Gets each row's output from the target. */
export class Generator {
  constructor(
    private readonly generation: Generation,
    private readonly caller: Caller,
    private readonly cancellation: Cancellation,
  ) {}

  async generate(row: Row): Promise<Generated> {
    const request = this.generation.request(row);
    if ("fault" in request) {
      const error = { code: "template", message: `This row ${request.fault.message}` };
      return { outcome: { status: "error", error }, exchanges: [] };
    }
    const question = targetQuestion(request);
    const { result, answer } = await this.caller.answer(question, 0);
    const exchanges = [{ title: question.title, ofTarget: true, request, answers: [answer] }];
    switch (result.kind) {
      case "reply": {
        const content = this.generation.content(row, request, String(result.reply));
        if (!("lack" in content)) return { content, exchanges };
        const error = { code: "target-output", message: `The target ${content.lack}` };
        return { outcome: { status: "error", error }, exchanges };
      }
      case "error":
        return { outcome: { status: "error", error: result.error }, exchanges };
      case "halted":
        return { outcome: { status: "skipped", reason: this.cancellation.reason }, exchanges };
    }
  }
}
