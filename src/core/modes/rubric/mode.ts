import type { RowContent } from "../../datasets/row";
import { guessStatement } from "../../judging/heuristic";
import {
  backgroundBlocks,
  type Block,
  DATA_RULE,
  furtherInstructions,
  userPrompt,
} from "../../judging/messages";
import type { Judging, Mode, Question, SuiteHints } from "../../judging/mode";
import type { JudgingSettings } from "../../suite/settings";
import { type RubricReply, rubricReplyFormat } from "./reply";
import { mergeStatements, statementsFault } from "./statements";
import { rubricVerdict, samplesNeeded } from "./verdict";

const TASK =
  "You are a careful, impartial judge of answers. Your criteria are the STATEMENT blocks, each " +
  "named by its id in quotes. Decide of each whether it is true of the ANSWER that was given to " +
  "the INPUT. Any REFERENCE is an answer known to be right, and any CONTEXT is what the answer's " +
  "author had to work from.";

const PRINCIPLES = `How to judge:
- Judge each statement by itself, and by what it says alone: not by how good the answer is otherwise.
- A statement is met only if all of it holds. One that is worded as an order or a question is met if the answer does so.
- A statement that forbids something is met if the answer does not do it.
- Compare substance, not wording, unless the statement asks for exact words.
- Check facts, arithmetic and code yourself. Do not take an answer's word for its own quality.
- An empty answer is a real answer that does nothing. Judge it as such.`;

const REPLY = `Reply with one JSON object and nothing else. Answer every statement once, under its exact id. Give a reason of one or two sentences that names the evidence, and then whether the statement is met.
{"statements": [{"id": "<id>", "reason": "<text>", "met": <true or false>}]}`;

function prepare(settings: JudgingSettings): Judging<RubricReply> {
  const { instructions } = settings;
  const further = furtherInstructions(instructions);
  const system = [TASK, DATA_RULE, PRINCIPLES, further, REPLY].filter(Boolean).join("\n\n");

  function questions(row: RowContent): Question<RubricReply>[] {
    const answer = row.output ?? "";
    const statements = mergeStatements(settings.rubric, row.rubric);
    if (statements.length === 0) return [];
    // A row's statements are row text, so they are fenced like the rest of it.
    const user = userPrompt([
      ...backgroundBlocks(row, true),
      ["ANSWER", answer],
      ...statements.map(({ id, text }): Block => [`STATEMENT "${id}"`, text]),
    ]);
    const messages = [
      { role: "system" as const, content: system },
      { role: "user" as const, content: user },
    ];
    const format = rubricReplyFormat(statements.map(({ id }) => id));
    const heuristicReply = (): RubricReply => ({
      statements: statements.map(({ id, text }) => ({ id, ...guessStatement(text, answer) })),
    });
    const request = { messages, schema: format.schema };
    return [{ title: "Request", request, format, heuristicReply }];
  }

  return {
    questions,
    checksSuffice: (row) => !hasStatements(row, settings),
    verdict: (row, samples) => rubricVerdict(row, samples, settings),
    nextSamples: (row, samples, left) => samplesNeeded(row, samples, left, settings),
  };
}

function hasStatements(row: RowContent, suite: Pick<SuiteHints, "rubric">): boolean {
  return Boolean(row.rubric?.length || suite.rubric?.length);
}

function objection(row: RowContent, suite: SuiteHints): string | undefined {
  if (suite.unjudged) return undefined;
  if (hasStatements(row, suite)) return statementsFault(row.rubric ?? []);
  // promptfoo's tests mix rows that have statements with rows that have only checks.
  if (row.checks?.length) return undefined;
  return (
    'This row has no statements, which rubric judging needs. Add "rubric": ["Names the price"] ' +
    "to the row, or a rubric to the suite for all rows."
  );
}

export const rubric: Mode = {
  name: "rubric",
  promptVersion: 1,
  defaultCriteria: [],
  defaultPassMark: 1,
  criteriaFrom: (settings) =>
    mergeStatements(settings.rubric).map(({ id, text }) => ({
      name: id,
      description: text,
      scale: { min: 0, max: 1 },
      weight: 1,
    })),
  requires: ["input", "output"],
  objection,
  // Only a judge can answer a statement.
  suits: (row, suite) => !suite.unjudged && hasStatements(row, suite),
  prepare,
};
