import type { RowContent } from "../../datasets/row";
import type { Judging, Mode, Question } from "../../judging/mode";
import type { ReplyFormat } from "../../judging/reply-format";
import type { Message } from "../../models/model";
import type { JudgingSettings } from "../../suite/settings";
import { measureOf, RAG_PRESETS, type RagTask, taskFor } from "./criteria";
import { guessRagReply } from "./heuristic";
import { ragSystemPrompt, ragUserMessage } from "./prompt";
import { type RagReply, ragReplyFormat } from "./reply";
import { ragVerdict } from "./verdict";

interface Form {
  system: Message;
  format: ReplyFormat<RagReply>;
}

function prepare(settings: JudgingSettings): Judging<RagReply> {
  // A validator is costly to build, and most rows of a dataset can share one.
  const forms = new Map<string, Form>();

  function formFor(task: RagTask): Form {
    const key = [task.contexts, task.references, ...Object.keys(task.measures)].join();
    const form = forms.get(key) ?? {
      system: { role: "system", content: ragSystemPrompt(task, settings) },
      format: ragReplyFormat(task),
    };
    forms.set(key, form);
    return form;
  }

  function questions(row: RowContent): Question<RagReply>[] {
    const task = taskFor(row, settings.criteria);
    if (task.graded.length === 0 && Object.keys(task.measures).length === 0) return [];
    const { system, format } = formFor(task);
    const messages = [system, ragUserMessage(row, settings.criteria)];
    const request = { messages, schema: format.schema };
    return [{ title: "Request", request, format, heuristicReply: () => guessRagReply(row, task) }];
  }

  return { questions, verdict: (row, samples) => ragVerdict(row, samples, settings) };
}

export const rag: Mode = {
  name: "rag",
  promptVersion: 1,
  defaultCriteria: Object.keys(RAG_PRESETS),
  presets: RAG_PRESETS,
  scaleOf: (name) => measureOf(name) && { min: 0, max: 1 },
  requires: ["input", "output", "contexts"],
  suits: (row) => row.contexts !== undefined,
  prepare,
};
