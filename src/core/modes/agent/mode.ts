import type { RowContent } from "../../datasets/row";
import { type CriteriaReply, criteriaReplyFormat } from "../../judging/criteria-reply";
import { guessScore } from "../../judging/heuristic";
import { systemPrompt, userPrompt } from "../../judging/messages";
import type { Judging, Mode, Question, Sample } from "../../judging/mode";
import { perCriterion } from "../../judging/scoring";
import { judgeSingleAnswer } from "../../judging/single-answer";
import type { Verdict, Warning } from "../../runs/verdict";
import type { JudgingSettings } from "../../suite/settings";
import { injectionWarning } from "../../trust/bias/injection";
import { guessFromSteps } from "./guess";
import { reviewTrace } from "./review";
import { traceBlocks } from "./trace-blocks";

type Reply = CriteriaReply<"score">;

const TASK =
  "Score the work of an agent that was given the INPUT and could call tools. Each STEP is something " +
  "it said, or a CALL (the tool's name, then its arguments) with any RESULT or ERROR. The ANSWER is " +
  "its final reply, and is empty if it gave none. Any TOOLS are those it was offered. Any EXPECTED " +
  "STEP belongs to one good way to do the task, and any REFERENCE is a good final reply. Believe the " +
  "steps over the agent's account of them. A tool's own failure is not the agent's fault: judge what " +
  "it did about it.";

const PRESETS = {
  "task completion":
    "Did the agent achieve all that was asked, and is its final reply true to what the tools returned?",
  "tool choice":
    "Did the agent call the right tools with the right arguments, and none that the task did not call for?",
  efficiency:
    "Did the agent get there without needless, repeated or roundabout steps? A sensible retry is not waste.",
};

/** A tool's result is the likeliest place for a stranger's text. */
function injectionInSteps({ steps = [] }: RowContent): Warning | undefined {
  const texts = steps.map((step, index): [string, string] => [
    `step ${index + 1}`,
    Object.values(step).join("\n"),
  ]);
  return injectionWarning(Object.fromEntries(texts));
}

/** A conversation in which the model was offered tools, and answered without them. */
function declinedTools({ input, output, tools = [] }: RowContent): boolean {
  return Array.isArray(input) && output !== undefined && tools.length > 0;
}

function prepare(settings: JudgingSettings): Judging<Reply> {
  const { criteria } = settings;
  const format = criteriaReplyFormat(criteria, ["score"]);
  const system = systemPrompt(settings, { task: TASK, scoreKeys: ["score"] });
  const scoring = judgeSingleAnswer(settings, { task: TASK, withReferences: false });

  function questions(row: RowContent): Question<Reply>[] {
    const messages = [
      { role: "system" as const, content: system },
      { role: "user" as const, content: userPrompt(traceBlocks(row)) },
    ];
    const heuristicReply = (): Reply => ({
      criteria: perCriterion(criteria, (criterion) => {
        const { score, reason } = guessScore(row, row.output ?? "", criterion);
        const ofAnswer = { score, reason: `Offline heuristic: the answer ${reason}.` };
        return guessFromSteps(row, criterion) ?? ofAnswer;
      }),
    });
    const request = { messages, schema: format.schema };
    return [{ title: "Request", request, format, heuristicReply }];
  }

  function verdict(row: RowContent, samples: Sample<Reply>[]): Verdict {
    const judged = scoring.verdict(row, samples);
    const { notes, findings } = reviewTrace(row, settings.agent);
    const flagged = judged.warnings.some(({ code }) => code === "injection");
    const injection = flagged ? undefined : injectionInSteps(row);
    const warnings = [...judged.warnings, ...(injection ? [injection] : [])];
    return { ...judged, warnings, notes: [...judged.notes, ...notes], findings };
  }

  return {
    questions,
    verdict,
    checks: (row) => reviewTrace(row, settings.agent).results,
    freeFindings: (row) => reviewTrace(row, settings.agent).findings,
  };
}

export const agent: Mode = {
  name: "agent",
  promptVersion: 1,
  defaultCriteria: Object.keys(PRESETS),
  presets: PRESETS,
  requires: ["input"],
  objection: ({ steps, output }) =>
    (steps ?? output) === undefined
      ? 'This row has neither "steps" nor "output", so there is nothing of the agent\'s to judge. Add them.'
      : undefined,
  suits: (row) => row.steps !== undefined || declinedTools(row),
  prepare,
};
