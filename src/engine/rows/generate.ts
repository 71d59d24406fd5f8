import { describeFault } from "../../core/prompts/rendering";
import type { DatasetEntry, Row, RowContent } from "../../core/datasets/row";
import { misfit } from "../../core/judging/fit";
import { ANY_TEXT } from "../../core/judging/reply-format";
import { NO_JUDGE } from "../../core/models/model";
import { MODES } from "../../core/modes/modes";
import type { Exchange } from "../../core/runs/run";
import type { Unscored } from "../../core/runs/verdict";
import { hintsIn } from "../../core/suite/hints";
import { Conversation } from "../../core/targets/conversation";
import { awaitingOutput, type Generation } from "../../core/targets/generation";
import type { RowContext } from "./context";

/** About as long as an answer is taken to be. */
const PLACEHOLDER = "word ".repeat(200);

/** A row as the judge will see it. */
export interface Generated {
  content: RowContent;
  exchanges: Exchange[];
  /** Present if the row cannot go on to the judge. */
  outcome?: Unscored;
  /** A dry run has put a placeholder where the target's output would be. */
  placeholder?: boolean;
}

/** Gets the row's output, if a target makes it, and makes sure that the row then fits the mode. */
export async function generateRow(
  entry: DatasetEntry,
  context: RowContext,
  sample = 0,
): Promise<Generated> {
  if (entry.kind === "broken") {
    return { content: {}, outcome: inError("unreadable", entry.message), exchanges: [] };
  }
  const { generation, settings } = context;
  // Checks alone can score what no model is shown.
  if (entry.fault && (settings.judge.model !== NO_JUDGE || generation?.asksModel)) {
    return { content: entry.content, outcome: inError("media", entry.fault), exchanges: [] };
  }
  const row: Generated = generation
    ? await askTarget(entry, generation, context, sample)
    : { content: entry.content, exchanges: [] };
  const unfit = !row.outcome && misfit(row.content, MODES[settings.mode], hintsIn(settings));
  return unfit ? { ...row, outcome: inError("missing-field", unfit) } : row;
}

async function askTarget(
  row: Row,
  generation: Generation,
  context: RowContext,
  sample: number,
): Promise<Generated> {
  const exchanges: Exchange[] = [];
  function without(outcome: Unscored): Generated {
    return {
      content: { ...awaitingOutput(row, exchanges[0]?.request), output: undefined },
      outcome,
      exchanges,
    };
  }

  const request = generation.request(row);
  if ("fault" in request)
    return without(inError("template", describeFault(request.fault, "This row")));
  const conversation = new Conversation(request, generation.toolsOf?.(row)?.rules);
  let counted: string | undefined;
  for (let step = 1; conversation.next; step++) {
    const { result, answer } = await context.ask("target", conversation.next, ANY_TEXT, { sample });
    // After a call that was only counted, the requests are made up.
    if (counted === undefined) {
      const title = step === 1 ? "Target" : `Target, step ${step}`;
      exchanges.push({ title, ofTarget: true, request: conversation.next, answers: [answer] });
    }
    switch (result.kind) {
      case "reply":
        conversation.add({ ...answer.attempts.at(-1), text: result.reply });
        break;
      case "counted":
        counted = result.id;
        conversation.suppose(counted);
        break;
      case "error":
        return without({ status: "error", error: result.error });
      case "halted":
        return without({ status: "skipped", reason: context.cancellation.reason });
    }
  }
  if (counted !== undefined) {
    const content = { ...generation.awaiting(row, request), output: `${counted} ${PLACEHOLDER}` };
    return { content, exchanges, placeholder: true };
  }
  const { lack, ...content } = generation.content(row, conversation);
  if (lack === undefined) return { content, exchanges };
  return { content, exchanges, outcome: inError("target-output", `The target ${lack}`) };
}

function inError(code: string, message: string): Unscored {
  return { status: "error", error: { code, message } };
}
