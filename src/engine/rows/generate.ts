import { describeFault } from "../../core/prompts/rendering";
import type { DatasetEntry, Row } from "../../core/datasets/row";
import { misfit } from "../../core/judging/fit";
import { judgesChats } from "../../core/judging/mode";
import { NO_JUDGE } from "../../core/models/model";
import { MODES } from "../../core/modes/modes";
import type { Unscored } from "../../core/runs/verdict";
import { hintsIn } from "../../core/suite/hints";
import { Conversation } from "../../core/targets/conversation";
import { awaitingOutput, type Generation } from "../../core/targets/generation";
import type { RowContext } from "./context";
import { type Generated, inError, OutputCalls } from "./output-calls";
import { ChatPlayer } from "./play-chat";
import { finishOutput } from "./promptfoo/output";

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
  if (entry.unrunnable) {
    const outcome = inError("assertion", entry.unrunnable);
    return { content: entry.content, outcome, exchanges: [] };
  }
  const { test } = entry.content;
  const mode = MODES[settings.mode];
  let row: Generated;
  if (!generation || test?.output !== undefined) {
    row = { content: mode.rows.asChat?.(entry) ?? entry.content, exchanges: [] };
  } else if (judgesChats(mode)) {
    row = await new ChatPlayer(entry, generation, new OutputCalls(context, sample)).play();
  } else {
    row = await askTarget(entry, generation, new OutputCalls(context, sample));
  }
  if (test && !row.outcome && !row.placeholder)
    row = { ...row, ...(await finishOutput(entry, test, row.content, context)) };
  const unfit = !row.outcome && misfit(row.content, mode, hintsIn(settings));
  return unfit ? { ...row, outcome: inError("missing-field", unfit) } : row;
}

async function askTarget(row: Row, generation: Generation, calls: OutputCalls): Promise<Generated> {
  const { exchanges } = calls;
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
  const failure = await calls.finish(conversation);
  if (failure) return without(failure);
  if (calls.counted !== undefined) {
    const content = { ...generation.awaiting(row, request), output: calls.placeholder };
    return { content, exchanges, placeholder: true };
  }
  const { lack, ...content } = generation.content(row, conversation);
  if (lack === undefined) return { content, exchanges };
  return { content, exchanges, outcome: inError("target-output", `The target ${lack}`) };
}
