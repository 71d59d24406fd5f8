import type { RowContent } from "../../datasets/row";
import { gradingPrompt, type JudgePrompt, type JudgeTask } from "../../judging/messages";
import {
  defineMode,
  type Judging,
  type NotApplicable,
  type Question,
  type Sample,
  type Slot,
} from "../../judging/mode";
import { principlesFor } from "../../judging/principles";
import {
  answerField,
  COMMON_FIELDS,
  listField,
  ONE_ANSWER_FIELDS,
} from "../../judging/request-fields";
import { overLimit } from "../../judging/row-limits";
import type { CommonSettings } from "../../judging/settings";
import { answerWarnings, judgeSingleAnswer } from "../../judging/single-answer";
import type { Verdict } from "../../runs/verdict";
import { judgeStatements, rubric } from "../rubric/mode";
import { statementGuidance } from "../rubric/prompt";
import { rubricKeys, rubricSettings, type RubricSettings } from "../rubric/suite-keys";
import { FAULT_REPLY, type WithFault, withFaultAsked, withFaultFound } from "./fault";
import { conversationFindings } from "./findings";
import { guessFault, guessFromChat } from "./heuristic";
import { CHAT_PRINCIPLES, chatBlocks, MATERIAL, PRESETS, REVISED_PRESETS, WHO } from "./prompt";
import { storedChat } from "./stored-chat";
import { allSaid, messagesOf, repliesIn, speakerOf, turnsOf, withMessages } from "./turns";

type Settings = CommonSettings & RubricSettings;

const GRADE = "Score the assistant's part in the conversation as a whole.";
const DECIDE =
  "Your criteria are the STATEMENT blocks, each named by its id in quotes. Decide of each whether " +
  "it is true of the assistant's part in the conversation as a whole.";

const MAX_TURNS = 1000;

const NO_REPLY =
  "This row has no reply of the assistant's to judge. Add one, or name a target to play the user's turns to.";

function forChat(
  task: string,
  { dataRule, guidance, reply }: Omit<JudgePrompt, keyof JudgeTask>,
  settings: Settings,
): JudgePrompt {
  return {
    task: `${WHO} ${task} ${MATERIAL}`,
    legend: `${task} ${MATERIAL}`,
    dataRule,
    guidance: [...principlesFor(settings, { 1: CHAT_PRINCIPLES, 2: CHAT_PRINCIPLES }), ...guidance],
    reply: `${reply}\n\n${FAULT_REPLY}`,
  };
}

/** The judging of pointwise or of rubric, shown a chat in place of one answer. */
function judgingOf(settings: Settings): Judging<unknown> {
  if (settings.rubric) {
    const prompt = forChat(DECIDE, statementGuidance(settings), settings);
    return judgeStatements(settings, { prompt, blocks: chatBlocks, answerOf: allSaid });
  }
  const grading = gradingPrompt({ task: GRADE, legend: GRADE }, settings, ["score"]);
  const prompt = forChat(GRADE, grading, settings);
  return judgeSingleAnswer(settings, { task: prompt, blocks: chatBlocks, guess: guessFromChat });
}

/** Any turn, and above all a tool's result, may address the judge. */
function turnTexts(row: RowContent): Record<string, string> {
  return Object.fromEntries(
    turnsOf(row).flatMap(({ number, said, steps }) => {
      const texts = [
        ...steps.flatMap((step) => Object.values<unknown>({ ...step })),
        said?.content,
      ];
      return number === undefined ? [] : [[`turn ${number}`, texts.join("\n")]];
    }),
  );
}

function prepare(settings: Settings): Judging<WithFault<unknown>> {
  const judging = judgingOf(settings);

  function asking(row: RowContent, question: Question<unknown>): Question<WithFault<unknown>> {
    const format = withFaultAsked(question.format);
    return {
      ...question,
      request: { ...question.request, schema: format.schema },
      format,
      heuristicReply: () => ({
        ...(question.heuristicReply() as object),
        ...(!settings.rubric && { fault: guessFault(row, settings) }),
      }),
    };
  }

  function verdict(
    row: RowContent,
    samples: Sample<WithFault<unknown>>[],
  ): Verdict | NotApplicable {
    const reached = judging.verdict(row, samples, []);
    if ("notApplicable" in reached) return reached;
    const warnings = answerWarnings({ model: row.model }, reached.judges, turnTexts(row));
    return withFaultFound({ ...reached, warnings }, row, samples);
  }

  return {
    ...judging,
    questions: (row, checks) => judging.questions(row, checks).map((one) => asking(row, one)),
    verdict,
    overLimit: (row) =>
      overLimit(messagesOf(row).length, MAX_TURNS, "turns", "Split it into several rows.") ??
      judging.overLimit?.(row),
    candidate: (row) => repliesIn(row).at(-1),
    checkedAnswers: (row) => [{ text: allSaid(row) }],
  };
}

/** The last reply is often a courtesy, which would fit any chat, so an audit alters the longest. */
function longestReply(row: RowContent): number {
  const lengths = messagesOf(row).map((message) =>
    speakerOf(message) === "assistant" ? message.content.length : -1,
  );
  return lengths.indexOf(Math.max(...lengths));
}

const LONGEST_REPLY: Slot = {
  keepsSteps: true,
  read: (row) => messagesOf(row)[longestReply(row)]?.content ?? "",
  write(row, content) {
    const place = longestReply(row);
    return withMessages(
      row,
      messagesOf(row).map((message, index) =>
        index === place ? { ...message, content } : message,
      ),
    );
  },
};

export const conversation = defineMode({
  name: "conversation",
  promptVersion: 1,
  verdictKind: "score",
  suite: { keys: rubricKeys, settings: rubricSettings },
  rows: {
    priority: -10,
    // Such rows have always been judged by their last reply, so the author has to ask for this.
    suits: () => false,
    requires: ["input"],
    objection(row, suite) {
      if (!messagesOf(row).some((message) => speakerOf(message) === "assistant")) return NO_REPLY;
      return suite.rubric && rubric.rows.objection?.(row, suite);
    },
    asChat: storedChat,
    requestFields: {
      ...ONE_ANSWER_FIELDS,
      messages: listField.optional().describe("The whole chat. Give this, or input and output."),
      input: COMMON_FIELDS.input.optional(),
      output: answerField.optional(),
      steps: listField.optional().describe("The tool calls that led to the output."),
      tools: listField.optional(),
    },
  },
  criteria: {
    kind: "grades",
    defaults: Object.keys(PRESETS),
    presets: PRESETS,
    revised: REVISED_PRESETS,
  },
  rubricCriteria: rubric.criteria,
  prepare,
  answers: () => ({ slot: () => LONGEST_REPLY }),
  findings: conversationFindings,
});
