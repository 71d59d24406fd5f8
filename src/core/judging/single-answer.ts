import { inputText, type RowContent } from "../datasets/row";
import type { Judgment, Verdict, Warning } from "../runs/verdict";
import { mean } from "../stats/describe";
import { injectionWarning } from "../trust/bias/injection";
import { selfPreferenceWarning } from "../trust/bias/self-preference";
import { type CriteriaReply, criteriaReplyFormat } from "./criteria-reply";
import { asReply, type Guess, guessFromAnswer } from "./heuristic";
import {
  type Block,
  gradingPrompt,
  type JudgePrompt,
  type JudgeTask,
  questionBuilder,
} from "./messages";
import { judgesOf, type Judging, type Question, type Sample } from "./mode";
import {
  combineSamples,
  gradeOf,
  nearest,
  resultOfScores,
  sampleSpread,
  splitVoteNotes,
} from "./scoring";
import { type CommonSettings, type Criterion, perCriterion } from "./settings";

interface SingleAnswerTask<List extends string> {
  /** What to do, or the whole prompt. */
  task: JudgeTask | JudgePrompt;
  /** What the judge is shown of a row. */
  blocks: (row: RowContent) => Block[];
  /** Lists of phrases to ask for beside the scores. The task says what belongs in them. */
  lists?: readonly List[];
  /** The offline judge's rule of thumb. Default: `guessFromAnswer`. */
  guess?: (row: RowContent, criterion: Criterion) => Guess;
  /** Further texts that may address the judge, by what a warning calls each. */
  otherTexts?: (row: RowContent) => Record<string, string>;
}

/** It always comes to a verdict. */
interface SingleAnswerJudging<Reply> extends Judging<Reply> {
  verdict(row: RowContent, samples: Sample<Reply>[]): Verdict;
}

/** The warnings that apply to any row with one answer. */
export function answerWarnings(
  row: RowContent,
  judges: string[],
  otherTexts?: Record<string, string>,
): Warning[] {
  return [
    selfPreferenceWarning(judges, { "the answer": row.model }),
    injectionWarning({ "the answer": row.output, "the input": inputText(row), ...otherTexts }),
  ].filter((warning) => warning !== undefined);
}

/** Scores one answer on each criterion: the common part of the modes that grade one. */
export function judgeSingleAnswer<List extends string = never>(
  settings: CommonSettings,
  { task, blocks, lists, guess = guessFromAnswer, otherTexts }: SingleAnswerTask<List>,
): SingleAnswerJudging<CriteriaReply<"score", List>> {
  type Reply = CriteriaReply<"score", List>;
  const { criteria } = settings;
  const format = criteriaReplyFormat(criteria, ["score"], lists);
  const prompt = "reply" in task ? task : gradingPrompt(task, settings, ["score"], lists);
  const ask = questionBuilder(settings, prompt);

  function questions(row: RowContent): Question<Reply>[] {
    const heuristicReply = (): Reply =>
      ({
        criteria: perCriterion(criteria, (criterion) => asReply(guess(row, criterion), criterion)),
      }) as Reply;
    return [ask({ row, blocks: blocks(row), format, heuristicReply })];
  }

  function toJudgment(reply: Reply, sample: number): Judgment {
    const scores = perCriterion(criteria, (criterion) => gradeOf(reply, criterion));
    return {
      sample,
      ...resultOfScores(scores, settings),
      criteria: scores,
      feedback: reply.feedback ?? undefined,
    };
  }

  function verdict(row: RowContent, samples: Sample<Reply>[]): Verdict {
    const judgments = samples.flatMap(({ number, replies }) =>
      replies.map((reply) => toJudgment(reply, number)),
    );
    const scores = judgments.map((judgment) => judgment.score);
    const typical = nearest(judgments, mean(scores));
    const combined = combineSamples(judgments, typical, settings);
    const judges = judgesOf(samples);
    return {
      ...combined,
      feedback: nearest(judgments, combined.score).feedback,
      judges,
      samples: sampleSpread(scores, settings.samples),
      judgments,
      warnings: answerWarnings(row, judges, otherTexts?.(row)),
      notes: splitVoteNotes(judgments, criteria),
    };
  }

  return { questions, verdict };
}
