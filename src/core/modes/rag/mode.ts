import type { RowContent } from "../../datasets/row";
import { questionBuilder, type QuestionBuilder } from "../../judging/messages";
import { defineMode, type Judging, type Question } from "../../judging/mode";
import type { ReplyFormat } from "../../judging/reply-format";
import { listField, ONE_ANSWER_FIELDS } from "../../judging/request-fields";
import type { CommonSettings } from "../../judging/settings";
import { measureOf, RAG_PRESETS, type RagTask, REVISED_PRESETS, taskFor } from "./criteria";
import { ragFindings } from "./findings";
import { guessRagReply } from "./heuristic";
import { isHeavyAnswer, ragOverLimit } from "./limits";
import { ragBlocks, ragPrompt } from "./prompt";
import { type RagReply, ragReplyFormat } from "./reply";
import { ragVerdict } from "./verdict";

interface Form {
  ask: QuestionBuilder;
  format: ReplyFormat<RagReply>;
}

function prepare(settings: CommonSettings): Judging<RagReply> {
  // A validator is costly to build, and most rows of a dataset can share one.
  const forms = new Map<string, Form>();

  function formFor(task: RagTask): Form {
    const key = [task.contexts, task.references, ...Object.keys(task.measures)].join();
    const form = forms.get(key) ?? {
      ask: questionBuilder(settings, ragPrompt(task, settings)),
      format: ragReplyFormat(task),
    };
    forms.set(key, form);
    return form;
  }

  function questions(row: RowContent): Question<RagReply>[] {
    const task = taskFor(row, settings.criteria);
    if (task.graded.length === 0 && Object.keys(task.measures).length === 0) return [];
    const { ask, format } = formFor(task);
    const blocks = ragBlocks(row, settings.criteria);
    return [ask({ row, blocks, format, heuristicReply: () => guessRagReply(row, task) })];
  }

  return {
    questions,
    verdict: (row, samples) => ragVerdict(row, samples, settings),
    overLimit: ragOverLimit,
    isHeavy: isHeavyAnswer,
  };
}

export const rag = defineMode({
  name: "rag",
  promptVersion: 1,
  verdictKind: "score",
  rows: {
    priority: 30,
    suits: (row) => row.contexts !== undefined,
    requires: ["input", "output", "contexts"],
    fromTarget: ["output", "contexts"],
    requestFields: {
      ...ONE_ANSWER_FIELDS,
      contexts: listField.describe("The passages that were retrieved."),
    },
  },
  criteria: {
    kind: "ratios",
    defaults: Object.keys(RAG_PRESETS),
    presets: RAG_PRESETS,
    revised: REVISED_PRESETS,
    scaleOf: (name) => measureOf(name) && { min: 0, max: 1 },
  },
  prepare,
  findings: ragFindings,
});
