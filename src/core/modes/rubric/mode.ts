import type { RowContent } from "../../datasets/row";
import { guessStatement, keyWords } from "../../judging/heuristic";
import {
  answerBlock,
  backgroundBlocks,
  type Block,
  type JudgePrompt,
  questionBuilder,
} from "../../judging/messages";
import { defineMode, type Hints, type Judging, type Question } from "../../judging/mode";
import { overLimit } from "../../judging/row-limits";
import type { CommonSettings, Criterion } from "../../judging/settings";
import { rubricFindings } from "./findings";
import { NOT_APPLICABLE_REPLY, statementGuidance, STATEMENTS_TASK } from "./prompt";
import { type RubricReply, rubricReplyFormat } from "./reply";
import { mergeStatements, statementsFault, statementsFor } from "./statements";
import { rubricKeys, rubricSettings, type RubricSettings } from "./suite-keys";
import { rubricVerdict, samplesNeeded } from "./verdict";

const MAX_STATEMENTS = 1000;
/** Up to so many statements, a verdict is reached within a few milliseconds. */
const LIGHT_RUBRIC = 200;

interface StatementsTask {
  prompt: JudgePrompt;
  /** What the judge is shown of a row, before its statements. */
  blocks: (row: RowContent) => Block[];
  /** The text that the offline judge goes by. */
  answerOf: (row: RowContent) => string;
}

const ONE_ANSWER: Omit<StatementsTask, "prompt"> = {
  blocks: (row) => [...backgroundBlocks(row, true), answerBlock(row)],
  answerOf: ({ output = "" }) => output,
};

export function judgeStatements(
  settings: CommonSettings & RubricSettings,
  task: StatementsTask,
): Judging<RubricReply> {
  const askDecided = questionBuilder(settings, task.prompt);
  const reply = `${task.prompt.reply}\n\n${NOT_APPLICABLE_REPLY}`;
  const askOpen = questionBuilder(settings, { ...task.prompt, reply });

  function questions(row: RowContent): Question<RubricReply>[] {
    const statements = statementsFor(row, settings);
    if (statements.length === 0) return [];
    const open = statements.filter((one) => one.allowNotApplicable).map(({ id }) => id);
    const binding = statements.filter((one) => !one.allowNotApplicable).map(({ id }) => id);
    const ask = open.length > 0 ? askOpen : askDecided;
    // A row's statements are row text, so they are fenced like the rest of it.
    const blocks = [
      ...task.blocks(row),
      ...statements.map(({ id, text }): Block => [`STATEMENT "${id}"`, text]),
    ];
    if (open.length > 0 && binding.length > 0)
      blocks.push(["ALWAYS APPLICABLE", binding.join("\n")]);
    const format = rubricReplyFormat(
      statements.map(({ id }) => id),
      open,
    );
    const heuristicReply = (): RubricReply => {
      const words = keyWords(task.answerOf(row));
      return {
        statements: statements.map(({ id, text }) => ({ id, ...guessStatement(text, words) })),
      };
    };
    return [ask({ row, blocks, format, heuristicReply })];
  }

  return {
    questions,
    overLimit: ({ rubric = [] }) =>
      overLimit(rubric.length, MAX_STATEMENTS, "statements", "Split it into several rows."),
    isHeavy: (row) => (row.rubric?.length ?? 0) + (settings.rubric?.length ?? 0) > LIGHT_RUBRIC,
    checksSuffice: (row) => !hasStatements(row, settings),
    verdict: (row, samples) => rubricVerdict(row, samples, settings),
    nextSamples: (row, samples, left) => samplesNeeded(row, samples, left, settings),
  };
}

function hasStatements(row: RowContent, suite: RubricSettings): boolean {
  return Boolean(row.rubric?.length || suite.rubric?.length);
}

function objection(row: RowContent, suite: Hints<RubricSettings>): string | undefined {
  if (suite.unjudged) return undefined;
  if (hasStatements(row, suite)) return statementsFault(row.rubric ?? []);
  // promptfoo's tests mix rows that have statements with rows that have only checks.
  if (row.checks?.length || row.test) return undefined;
  return (
    'This row has no statements, which rubric judging needs. Add "rubric": ["Names the price"] ' +
    "to the row, or a rubric to the suite for all rows."
  );
}

function criteriaFrom(settings: RubricSettings): Criterion[] {
  return mergeStatements(settings.rubric).map(({ id, text }) => ({
    name: id,
    description: text,
    scale: { min: 0, max: 1 },
    weight: 1,
  }));
}

export const rubric = defineMode({
  name: "rubric",
  promptVersion: 1,
  verdictKind: "score",
  suite: { keys: rubricKeys, settings: rubricSettings },
  rows: {
    priority: 20,
    // Only a judge can answer a statement.
    suits: (row, suite) => !suite.unjudged && hasStatements(row, suite),
    requires: ["input", "output"],
    objection,
  },
  criteria: { kind: "statements", defaults: [], from: criteriaFrom, passMark: 1 },
  prepare: (settings) =>
    judgeStatements(settings, {
      ...ONE_ANSWER,
      prompt: { ...STATEMENTS_TASK, ...statementGuidance(settings) },
    }),
  findings: rubricFindings,
});
